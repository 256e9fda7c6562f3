-- Stock adjustments, one row each, under the versions of their own day and in both currencies.
{{ config(incremental_strategy='append', full_refresh=false, meta={'partition_by': 'day_dt'}) }}

{{ post_transactions('adjustment', ref('w_rtl_invadj_it_lc_dy_fs'), ref('adjustment_screened')) }}
