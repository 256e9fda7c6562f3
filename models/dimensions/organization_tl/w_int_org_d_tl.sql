-- Each location's name in each language that has been sent, falling back to the primary one.
with latest as (
    {{ sent_or_stored(
        'organization_tl',
        source('stg', 'w_int_org_d_tls'),
        none if rebuilding() else '(select * from ' ~ this ~ " where fallback_flg = 'N')",
    ) }}
),

translated as (
    select * from latest
    where org_desc is not null
),

languages as (
    select distinct language_code from translated
)

select
    org_num,
    language_code,
    org_desc,
    'N' as fallback_flg
from translated
union all
select
    locations.org_num,
    languages.language_code,
    locations.org_desc,
    'Y' as fallback_flg
from {{ ref('w_int_org_d') }} as locations
cross join languages
left join translated on locations.org_num = translated.org_num and languages.language_code = translated.language_code
where locations.current_flg = 'Y' and locations.row_wid <> -1 and translated.org_num is null
