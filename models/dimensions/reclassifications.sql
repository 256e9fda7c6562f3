-- One row each time an item, a location or a node got other ancestors.
{{ moves('product', 'ITEM', ref('product_history')) }}
union all
{{ moves('organization', 'LOCATION', ref('organization_history')) }}
