-- Tonight's markdowns and markups.
{{ config(incremental_strategy='view') }}

{{ stage_fact('markdown', source('stg', 'w_rtl_mkdn_it_lc_dy_fts')) }}
