-- Receipts of stock, one row each, under the versions of their own day and in both currencies.
{{ config(incremental_strategy='append', full_refresh=false, meta={'partition_by': 'day_dt'}) }}

{{ post_transactions('receipt', ref('w_rtl_invrc_it_lc_dy_fs'), ref('receipt_screened')) }}
