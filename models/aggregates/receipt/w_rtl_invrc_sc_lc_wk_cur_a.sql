-- Receipts by subclass, location and fiscal week, all under today's hierarchy.
{{ config(unique_key=['prod_dh_wid', 'org_wid', 'wk_end_dt']) }}

select
    subclass_wid as prod_dh_wid,
    org_wid,
    wk_end_dt,
    {{ sum_measures('receipt') }}
from {{ unapplied(ref('receipt_as_is_changes'), history=ref('receipt_as_is')) }} as receipt
group by subclass_wid, org_wid, wk_end_dt
