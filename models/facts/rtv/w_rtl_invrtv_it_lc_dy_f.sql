-- Returns to vendors, one row each, under the versions of their own day and in both currencies.
{{ config(incremental_strategy='append', full_refresh=false, meta={'partition_by': 'day_dt'}) }}

{{ post_transactions('rtv', ref('w_rtl_invrtv_it_lc_dy_fs'), ref('rtv_screened')) }}
