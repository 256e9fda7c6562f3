-- Sales by subclass, location and fiscal week, under the hierarchy of the day of sale.
{{ config(unique_key=['prod_dh_wid', 'org_wid', 'wk_end_dt']) }}

select
    subclass_wid as prod_dh_wid,
    org_wid,
    wk_end_dt,
    {{ sum_measures('sales') }}
from {{ unapplied(ref('sales_as_was_changes'), history=ref('sales_as_was')) }} as sales
group by subclass_wid, org_wid, wk_end_dt
