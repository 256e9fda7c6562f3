-- Each item's name in each language that has been sent, falling back to the primary one.
{{ translations('product_tl', source('stg', 'w_product_d_tls'), ref('w_product_d'), 'item_desc') }}
