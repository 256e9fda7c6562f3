-- Closing stock by item, location and fiscal week. The open week is today's positions.
{{ config(incremental_strategy='view', unique_key=['prod_wid', 'org_wid', 'wk_end_dt']) }}

select
    batch_id,
    prod_wid,
    org_wid,
    wk_end_dt,
    {{ measures('inventory') }}
from {{ ref('inventory_closed_weeks') }}
union all
select
    stock.batch_id,
    stock.prod_wid,
    stock.org_wid,
    today.wk_end_dt,
    {{ measures('inventory') }}
from {{ ref('inventory_open') }} as stock
cross join {{ ref('w_rtl_curr_mcal_g') }} as today
