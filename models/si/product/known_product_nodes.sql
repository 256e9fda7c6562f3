-- Every node above items as tonight would leave it. One that is not sent keeps its parent, and moves with it.
{{ known_nodes('product', ref('w_prod_cat_dhs'), stored('w_prod_cat_dh')) }}
