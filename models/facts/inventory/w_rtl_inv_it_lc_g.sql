-- Today's stock, one row per item and location.
{{ config(incremental_strategy='view') }}

select
    batch_id,
    prod_wid,
    org_wid,
    clearance_flg,
    {{ measures('inventory') }}
from {{ ref('inventory_open') }}
