-- Tonight's transfers between locations.
{{ config(incremental_strategy='view') }}

{{ stage_fact('transfer', source('stg', 'w_rtl_invtsf_it_lc_dy_fts')) }}
