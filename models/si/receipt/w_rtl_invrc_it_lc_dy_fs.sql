-- Tonight's receipts of stock.
{{ config(incremental_strategy='view') }}

{{ stage_fact('receipt', source('stg', 'w_rtl_invrc_it_lc_dy_fts')) }}
