-- Tonight's run of each export holds the totals of the table that it comes from, for the active members.
{{ config(tags=['nightly']) }}

{% set night = tonight() %}
{% set stock = ref('w_rtl_inv_it_lc_g') %}
{% set kinds = ['reg', 'pro', 'clr'] %}

{% set lines %}
    select
        'sales' as check_name,
        eow_date as period,
        sum({{ each('sales_#_units', kinds, ' + ') }}) as units,
        sum({{ each('sales_#_retail', kinds, ' + ') }}) as retail,
        sum({{ each('returns_#_retail', kinds, ' + ') }}) as other
    from {{ ref('w_pds_sls_it_lc_wk_a') }}
    where run_id = {{ night.batch_id }}
    group by eow_date
    union all
    select 'sales', wk_end_dt, -sum(sls_qty), -sum(sls_amt), -sum(ret_amt)
    from {{ weeks_to_export('w_pds_sls_it_lc_wk_a', ref('w_rtl_sls_trx_it_lc_dy_f'), ref('w_rtl_sls_it_lc_wk_a')) }} as weeks
    group by wk_end_dt
    union all
    select 'inventory', {{ night.date }}, sum(inventory_units), sum(inventory_retail), sum(inventory_cost)
    from {{ ref('w_pds_inv_it_lc_wk_a') }}
    where run_id = {{ night.batch_id }}
    union all
    select
        'inventory',
        {{ night.date }},
        -sum(inv_soh_qty + inv_in_tran_qty),
        -sum(inv_soh_rtl_amt + inv_in_tran_rtl_amt),
        -sum(inv_soh_cost_amt + inv_in_tran_cost_amt)
    from {{ stock }}
    where prod_wid in (select row_wid from {{ ref('w_product_d') }} where delete_flg = 'N')
        and org_wid in (select row_wid from {{ ref('w_int_org_d') }} where delete_flg = 'N')
    {% for export, dimension in [('w_pds_product_d', 'w_product_d'), ('w_pds_organization_d', 'w_int_org_d')] %}
        union all
        select '{{ export }}', {{ night.date }}, count(*), 0, 0 from {{ ref(export) }} where run_id = {{ night.batch_id }}
        union all
        select '{{ export }}', {{ night.date }}, -count(distinct scd1_wid), 0, 0 from {{ ref(dimension) }} where delete_flg = 'N' and row_wid <> -1
    {% endfor %}
{% endset %}

{{ unbalanced(lines, ['units', 'retail', 'other']) }}
