-- Today's prices, one row per item and location. They are never summed.
{{ config(incremental_strategy='view') }}

select
    batch_id,
    prod_wid,
    org_wid,
    price_change_tran_type,
    doc_curr_code,
    {{ measures('price', '#_lcl, #') }}
from {{ ref('price_open') }}
