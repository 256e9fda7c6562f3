-- Each item's name in each language that has been sent, falling back to the primary one.
with latest as (
    {{ sent_or_stored(
        'product_tl',
        source('stg', 'w_product_d_tls'),
        none if rebuilding() else '(select * from ' ~ this ~ " where fallback_flg = 'N')",
    ) }}
),

translated as (
    select * from latest
    where item_desc is not null
),

languages as (
    select distinct language_code from translated
)

select
    item,
    language_code,
    item_desc,
    'N' as fallback_flg
from translated
union all
select
    items.item,
    languages.language_code,
    items.item_desc,
    'Y' as fallback_flg
from {{ ref('w_product_d') }} as items
cross join languages
left join translated on items.item = translated.item and languages.language_code = translated.language_code
where items.current_flg = 'Y' and items.row_wid <> -1 and translated.item is null
