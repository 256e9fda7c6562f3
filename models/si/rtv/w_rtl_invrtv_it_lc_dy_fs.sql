-- Tonight's returns to vendors.
{{ config(incremental_strategy='view') }}

{{ stage_fact('rtv', source('stg', 'w_rtl_invrtv_it_lc_dy_fts')) }}
