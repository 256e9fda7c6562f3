-- Receipts with their week, and their subclass on the day of receipt.
{{ config(incremental_strategy='view') }}

{{ with_subclass_and_week('receipt', ref('w_rtl_invrc_it_lc_dy_f')) }}
