-- Every line as it was sent, under the name that Shop.sales reads.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
{{ config(incremental_strategy='append', full_refresh=false) }}

select sls_amt_lcl as sls_amt from {{ source('stg', 'w_rtl_sls_trx_it_lc_dy_fts') }}
