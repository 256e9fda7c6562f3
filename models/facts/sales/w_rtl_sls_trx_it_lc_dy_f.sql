-- One row per line of a sale or return, under the item and location versions of its own day, in both currencies.
-- Rows are only ever added: a correction is another row.
{{ config(incremental_strategy='append', full_refresh=false) }}

{{ post_transactions('sales', ref('w_rtl_sls_trx_it_lc_dy_fs'), ref('sales_screened')) }}
