-- Control totals by day, straight from the base fact. Each night's aggregates must reconcile with them.
{{ config(schema='ops', incremental_strategy='add', unique_key=['day_dt', 'wk_end_dt'], meta={'additive': true}) }}

with totals as (
    select
        day_dt,
        {{ sum_measures('sales') }}
    from {{ unapplied(ref('w_rtl_sls_trx_it_lc_dy_f')) }} as sales
    group by day_dt
)

select
    totals.day_dt,
    {{ measures('sales') }},
    days.wk_end_dt
from totals
inner join {{ ref('w_mcal_day_d') }} as days on totals.day_dt = days.day_dt
