-- Each week's closing stock under today's subclass and location version.
{{ config(incremental_strategy='view') }}

select
    items.subclass_wid,
    locations.row_wid as org_wid,
    stock.wk_end_dt,
    {{ measures('inventory') }}
from {{ ref('w_rtl_inv_it_lc_wk_a') }} as stock
inner join {{ todays_versions(ref('w_product_d')) }} as items on stock.prod_wid = items.version_wid
inner join {{ todays_versions(ref('w_int_org_d')) }} as locations on stock.org_wid = locations.version_wid
