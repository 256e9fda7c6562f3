-- Sales by item and day, under the hierarchy of the day of sale.
{{ config(unique_key=['prod_wid', 'day_dt']) }}

select
    prod_wid,
    day_dt,
    {{ sum_measures('sales') }}
from {{ unapplied(ref('sales_as_was')) }} as sales
group by prod_wid, day_dt
