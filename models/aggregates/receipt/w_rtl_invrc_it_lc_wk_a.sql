-- Receipts of stock by item, location, fiscal week and type.
{{ config(unique_key=['prod_wid', 'org_wid', 'wk_end_dt', 'invrc_type_code']) }}

select
    fact.prod_wid,
    fact.org_wid,
    days.wk_end_dt,
    fact.invrc_type_code,
    {{ sum_measures('receipt') }}
from {{ unapplied(ref('w_rtl_invrc_it_lc_dy_f')) }} as fact
inner join {{ ref('w_mcal_day_d') }} as days on fact.day_dt = days.day_dt
group by fact.prod_wid, fact.org_wid, days.wk_end_dt, fact.invrc_type_code
