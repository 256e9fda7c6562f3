-- Tonight's stock positions.
{{ config(incremental_strategy='view') }}

select
    row_id,
    file_name,
    row_no,
    {{ file_columns('inventory') }}
from {{ source('stg', 'w_rtl_inv_it_lc_dy_fts') }}
