-- The ranges spread over their days, up to the business date. Filter it by day: it has a row per position per day.
{{ config(incremental_strategy='view') }}

with days as (
    select
        days.day_dt,
        days.wk_end_dt,
        days.day_dt in (days.wk_end_dt, today.business_dt) as closes_week
    from {{ ref('w_mcal_day_d') }} as days
    inner join {{ ref('w_rtl_curr_mcal_g') }} as today on days.day_dt <= today.business_dt
)

select
    ranges.prod_wid,
    ranges.org_wid,
    days.day_dt,
    days.wk_end_dt,
    days.closes_week,
    ranges.to_dt,
    {{ measures('inventory', 'ranges.#') }}
from {{ ref('w_rtl_inv_it_lc_dy_f') }} as ranges
inner join days on days.day_dt between ranges.from_dt and ranges.to_dt
