-- The split, first half: tonight's items, each with the id of its parent.
{% set attributes, dat = member_attributes('product'), source('stg', 'w_product_ds_dat') %}

select distinct
    item,
    {{ attributes | join(', ') }},
    subclass_node as parent_id,
    delete_flg
from {{ ref('product_paths') }}
union all
-- A DAT file comes already split.
select distinct
    item,
    {{ columns_or_null(dat if is_staged(dat), attributes, declared('product').types) }},
    coalesce(lvl4_prodcat_uid, 'Unassigned') as parent_id,
    delete_flg
from {{ dat }}
