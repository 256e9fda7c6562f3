-- Control totals by day, straight from the base fact. Each night's aggregates must tie to them.
{{ config(schema='ops', incremental_strategy='add', unique_key=['day_dt', 'wk_end_dt']) }}

select
    sales.day_dt,
    days.wk_end_dt,
    {{ sum_measures('sales') }}
from {{ unapplied(ref('w_rtl_sls_trx_it_lc_dy_f')) }} as sales
inner join {{ ref('w_mcal_day_d') }} as days on sales.day_dt = days.day_dt
group by sales.day_dt, days.wk_end_dt
