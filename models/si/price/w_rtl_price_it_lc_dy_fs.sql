-- Tonight's prices.
{{ config(incremental_strategy='view') }}

{{ stage_fact('price', source('stg', 'w_rtl_price_it_lc_dy_fts')) }}
