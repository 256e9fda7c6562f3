-- Each active location's name in each language.
select
    translated.org_num as location,
    translated.language_code,
    translated.org_desc as loc_name
from {{ ref('w_int_org_d_tl') }} as translated
inner join {{ ref('w_int_org_d') }} as members on translated.org_num = members.org_num
where members.current_flg = 'Y' and members.delete_flg = 'N'
