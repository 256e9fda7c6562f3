-- One row per version of each item. Its ancestors belong to the version; everything else is as last sent.
{{ member_dimension('product', ref('product_history'), ref('known_items'), ref('w_prod_cat_dh')) }}
