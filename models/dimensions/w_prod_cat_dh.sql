-- One row per version of each node above items. A node gets a new version when any of its ancestors changes.
{{ node_dimension('product', ref('product_history'), ref('known_product_nodes')) }}
