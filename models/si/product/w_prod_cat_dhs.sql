-- Tonight's nodes above items, each with the id of its parent. A blank level becomes an Unassigned node.
{{ split_nodes('product', source('stg', 'w_product_dts'), source('stg', 'w_prod_cat_dhs_dat')) }}
