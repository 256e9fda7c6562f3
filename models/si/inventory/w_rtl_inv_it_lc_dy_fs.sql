-- Tonight's stock positions.
{{ config(incremental_strategy='view') }}

{{ stage_fact('inventory', source('stg', 'w_rtl_inv_it_lc_dy_fts')) }}
