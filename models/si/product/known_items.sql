-- Every item as tonight would leave it. One that a full file lacks is flagged as deleted, and keeps its parent.
{{ known_members('product', ref('w_product_ds'), ref('known_product_nodes'), stored('w_product_d')) }}
