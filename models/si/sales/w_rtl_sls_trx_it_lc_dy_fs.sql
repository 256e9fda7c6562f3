-- Tonight's lines of sales and returns: the SALES file's, and the intraday ones that it lacks.
{{ config(incremental_strategy='view') }}

{{ stage_fact('sales', source('stg', 'w_rtl_sls_trx_it_lc_dy_fts')) }}
{% if received(['intraday']) %}
    union all
    {{ stage_fact('sales', ref('intraday_sales')) }}
{% endif %}
