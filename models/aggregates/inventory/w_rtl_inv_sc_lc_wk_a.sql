-- Closing stock by subclass, location and fiscal week: the position on the week's last loaded day.
{{ config(
    incremental_strategy='append',
    unique_key=['prod_dh_wid', 'org_wid', 'wk_end_dt'],
    meta={'additive': true, 'restates': 'wk_end_dt'},
) }}

select
    stock.prod_dh_wid,
    stock.org_wid,
    days.wk_end_dt,
    {{ measures('inventory') }}
from {{ ref('w_rtl_inv_sc_lc_dy_a') }} as stock
inner join {{ ref('w_mcal_day_d') }} as days on stock.day_dt = days.day_dt
where {{ restated('stock.day_dt') }} and days.day_dt in (days.wk_end_dt, {{ tonight().date }})
