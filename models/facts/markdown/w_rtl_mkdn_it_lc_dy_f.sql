-- Markdowns and markups, one row each, under the versions of their own day and in both currencies.
{{ config(incremental_strategy='append', full_refresh=false, meta={'partition_by': 'day_dt'}) }}

{{ post_transactions('markdown', ref('w_rtl_mkdn_it_lc_dy_fs'), ref('markdown_screened')) }}
