-- Tonight's sales by subclass, location and day: what the as-was aggregates above item level add.
{{ config(database='stage', schema='si', full_refresh=false) }}

select
    subclass_wid,
    org_wid,
    day_dt,
    wk_end_dt,
    {{ sum_measures('sales') }}
from {{ tonights(ref('sales_as_was')) }} as sales
group by subclass_wid, org_wid, day_dt, wk_end_dt
