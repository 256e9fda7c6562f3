-- Receipts under today's subclass and location version.
{{ config(incremental_strategy='view') }}

select
    items.subclass_wid,
    locations.row_wid as org_wid,
    receipts.batch_id,
    receipts.day_dt,
    receipts.wk_end_dt,
    {{ measures('receipt') }}
from {{ ref('receipt_as_was') }} as receipts
inner join {{ todays_versions(ref('w_product_d')) }} as items on receipts.prod_wid = items.version_wid
inner join {{ todays_versions(ref('w_int_org_d')) }} as locations on receipts.org_wid = locations.version_wid
