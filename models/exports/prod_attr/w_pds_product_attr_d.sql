-- The attributes of every active item.
select
    item,
    attr_group_id,
    attr_group_desc,
    attr_value_id,
    attr_value_desc
from {{ ref('w_rtl_item_grp1_d') }}
where current_flg = 'Y' and delete_flg = 'N'
