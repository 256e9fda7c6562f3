-- Each active item's name in each language.
select
    translated.item,
    translated.language_code,
    translated.item_desc
from {{ ref('w_product_d_tl') }} as translated
inner join {{ ref('w_product_d') }} as members on translated.item = members.item
where members.current_flg = 'Y' and members.delete_flg = 'N'
