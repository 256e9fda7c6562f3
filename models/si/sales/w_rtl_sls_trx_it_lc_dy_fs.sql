-- Tonight's lines of sales and returns.
{{ config(incremental_strategy='view') }}

{{ stage_fact('sales', source('stg', 'w_rtl_sls_trx_it_lc_dy_fts')) }}
