-- Tonight's costs.
{{ config(incremental_strategy='view') }}

{{ stage_fact('cost', source('stg', 'w_rtl_cost_it_lc_dy_fts')) }}
