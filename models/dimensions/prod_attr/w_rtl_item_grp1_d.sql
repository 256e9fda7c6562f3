-- Attributes by item version. Every version has them, so they follow an item through a reclassification.
select
    items.row_wid as prod_wid,
    items.item,
    items.current_flg,
    items.delete_flg,
    assigned.attr_group_id,
    attribute_values.attr_group_desc,
    assigned.attr_value_id,
    attribute_values.attr_value_desc
from {{ ref('w_rtl_prod_attr_d') }} as assigned
inner join {{ ref('w_product_d') }} as items on assigned.item = items.item
left join {{ ref('w_rtl_attr_d') }} as attribute_values
    on
        assigned.attr_group_id = attribute_values.attr_group_id
        and assigned.attr_value_id = attribute_values.attr_value_id
where assigned.attr_value_id is not null
