-- Returns to vendors by item, location and fiscal week.
{{ config(unique_key=['prod_wid', 'org_wid', 'wk_end_dt']) }}

select
    fact.prod_wid,
    fact.org_wid,
    days.wk_end_dt,
    {{ sum_measures('rtv') }}
from {{ unapplied(ref('w_rtl_invrtv_it_lc_dy_f')) }} as fact
inner join {{ ref('w_mcal_day_d') }} as days on fact.day_dt = days.day_dt
group by fact.prod_wid, fact.org_wid, days.wk_end_dt
