-- Tonight's lines of sales and returns: the SALES file's, and the intraday ones that it lacks.
{{ config(incremental_strategy='view') }}

select
    row_id,
    file_name,
    row_no,
    {{ file_columns('sales') }}
from {{ source('stg', 'w_rtl_sls_trx_it_lc_dy_fts') }}
{% if received(['intraday']) %}
    union all
    select
        row_id,
        file_name,
        row_no,
        {{ file_columns('sales') }}
    from {{ ref('intraday_sales') }}
{% endif %}
