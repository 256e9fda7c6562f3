-- Tonight's run of the sales export holds the aggregate's totals for the weeks that it had to send.
{{ config(tags=['nightly']) }}

{% set kinds = ['reg', 'pro', 'clr'] %}
{% set lines %}
    select
        'w_pds_sls_it_lc_wk_a' as check_name,
        eow_date as period,
        sum({{ each('sales_#_units', kinds, ' + ') }}) as units,
        sum({{ each('sales_#_retail', kinds, ' + ') }}) as sales,
        sum({{ each('returns_#_retail', kinds, ' + ') }}) as returned
    from {{ ref('w_pds_sls_it_lc_wk_a') }}
    where run_id = {{ tonight().batch_id }}
    group by eow_date
    union all
    select 'w_pds_sls_it_lc_wk_a', wk_end_dt, -sum(sls_qty), -sum(sls_amt), -sum(ret_amt)
    from {{ weeks_to_export('w_pds_sls_it_lc_wk_a', ref('w_rtl_sls_trx_it_lc_dy_f'), ref('w_rtl_sls_it_lc_wk_a')) }} as weeks
    group by wk_end_dt
{% endset %}

{{ unbalanced(lines, ['units', 'sales', 'returned']) }}
