-- Tonight's locations, each with the id of its parent.
{{ split_members('organization', source('stg', 'w_int_org_dts'), source('stg', 'w_int_org_ds_dat')) }}
