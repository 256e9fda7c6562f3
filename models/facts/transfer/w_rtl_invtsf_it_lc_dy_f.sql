-- Transfers between locations, one row each, under the versions of their own day and in both currencies.
{{ config(incremental_strategy='append', full_refresh=false, meta={'partition_by': 'day_dt'}) }}

{{ post_transactions('transfer', ref('w_rtl_invtsf_it_lc_dy_fs'), ref('transfer_screened')) }}
