-- Control totals by day, straight from the ranges. Each night's aggregates must reconcile with them.
{{ config(schema='ops', incremental_strategy='append', meta={'restates': 'day_dt'}) }}

with spans as (
    select
        from_dt,
        to_dt,
        {{ sum_measures('inventory') }}
    from {{ ref('w_rtl_inv_it_lc_dy_f') }}
    where to_dt >= {{ restate_from() }}
    group by from_dt, to_dt
)

select
    days.day_dt,
    days.wk_end_dt,
    {{ sum_measures('inventory') }}
from spans
inner join {{ ref('w_mcal_day_d') }} as days on days.day_dt between spans.from_dt and spans.to_dt
where {{ restated('days.day_dt') }} and days.day_dt <= {{ tonight().date }}
group by days.day_dt, days.wk_end_dt
