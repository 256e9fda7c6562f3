-- Tonight's nodes above locations, each with the id of its parent. A blank level becomes an Unassigned node.
{{ split_nodes('organization', source('stg', 'w_int_org_dts'), source('stg', 'w_int_org_dhs_dat')) }}
