-- Tonight's items, each with the id of its parent.
{{ split_members('product', source('stg', 'w_product_dts'), source('stg', 'w_product_ds_dat')) }}
