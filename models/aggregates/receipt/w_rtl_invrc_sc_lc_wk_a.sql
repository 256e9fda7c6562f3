-- Receipts by subclass, location and fiscal week, under the hierarchy of the day of receipt.
{{ config(unique_key=['prod_dh_wid', 'org_wid', 'wk_end_dt']) }}

select
    subclass_wid as prod_dh_wid,
    org_wid,
    wk_end_dt,
    {{ sum_measures('receipt') }}
from {{ unapplied(ref('receipt_as_was')) }} as receipt
group by subclass_wid, org_wid, wk_end_dt
