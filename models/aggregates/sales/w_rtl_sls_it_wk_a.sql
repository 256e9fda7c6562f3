-- Sales by item and fiscal week, under the hierarchy of the day of sale.
{{ config(unique_key=['prod_wid', 'wk_end_dt']) }}

select
    prod_wid,
    wk_end_dt,
    {{ sum_measures('sales') }}
from {{ unapplied(ref('sales_as_was')) }} as sales
group by prod_wid, wk_end_dt
