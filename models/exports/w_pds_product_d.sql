-- Every active item under today's hierarchy, with each attribute that is declared.
select
    item,
    item_desc,
    lvl4_prodcat_uid as subclass_id,
    lvl4_prodcat_desc as subclass_name,
    lvl5_prodcat_uid as class_id,
    lvl5_prodcat_desc as class_name,
    lvl6_prodcat_id as dept,
    lvl6_prodcat_desc as dept_name,
    lvl7_prodcat_id as group_no,
    lvl7_prodcat_desc as group_name,
    lvl8_prodcat_id as division,
    lvl8_prodcat_desc as division_name,
    top_prodcat_id as company,
    top_prodcat_desc as company_name,
    {{ member_attributes('product') | reject('eq', 'item_desc') | join(', ') }}
from {{ ref('w_product_d') }}
where current_flg = 'Y' and delete_flg = 'N' and row_wid <> -1
