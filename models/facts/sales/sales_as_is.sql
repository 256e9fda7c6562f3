-- Sales lines under today's subclass and location version.
{{ config(incremental_strategy='view') }}

select
    items.subclass_wid,
    locations.row_wid as org_wid,
    sales.batch_id,
    sales.day_dt,
    sales.wk_end_dt,
    {{ measures('sales') }}
from {{ ref('sales_as_was') }} as sales
inner join {{ todays_versions(ref('w_product_d')) }} as items on sales.prod_wid = items.version_wid
inner join {{ todays_versions(ref('w_int_org_d')) }} as locations on sales.org_wid = locations.version_wid
