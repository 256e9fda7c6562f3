-- Today's costs, one row per item, location and supplier. They are never summed.
{{ config(incremental_strategy='view') }}

select
    batch_id,
    prod_wid,
    org_wid,
    supplier_num,
    doc_curr_code,
    {{ measures('cost', '#_lcl, #') }}
from {{ ref('cost_open') }}
