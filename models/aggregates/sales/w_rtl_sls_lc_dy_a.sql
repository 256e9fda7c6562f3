-- Sales by location and day, under the hierarchy of the day of sale.
{{ config(unique_key=['org_wid', 'day_dt']) }}

select
    org_wid,
    day_dt,
    {{ sum_measures('sales') }}
from {{ unapplied(ref('sales_as_was_changes'), history=ref('sales_as_was')) }} as sales
group by org_wid, day_dt
