-- Tonight's run of the stock export holds today's control totals, less the stock of deleted members.
{{ config(tags=['nightly']) }}

{% set night = tonight() %}
{% set sums = 'sum(inv_soh_qty + inv_in_tran_qty), sum(inv_soh_cost_amt + inv_in_tran_cost_amt), '
    ~ 'sum(inv_soh_rtl_amt + inv_in_tran_rtl_amt)' %}
{% set item_deleted = "prod_wid in (select row_wid from " ~ ref('w_product_d') ~ " where delete_flg = 'Y')" %}
{% set location_deleted = "org_wid in (select row_wid from " ~ ref('w_int_org_d') ~ " where delete_flg = 'Y')" %}

{% set lines %}
    select 'w_pds_inv_it_lc_wk_a' as check_name, {{ night.date }} as period, sign * units as units, sign * cost as cost, sign * retail as retail
    from (
        select 1, sum(inventory_units), sum(inventory_cost), sum(inventory_retail)
        from {{ ref('w_pds_inv_it_lc_wk_a') }} where run_id = {{ night.batch_id }}
        union all
        select 1, {{ sums }} from {{ ref('w_rtl_inv_it_lc_g') }} where {{ item_deleted }}
        union all
        select 1, {{ sums }} from {{ ref('w_rtl_inv_it_lc_g') }} where {{ location_deleted }} and not {{ item_deleted }}
        union all
        select -1, {{ sums }} from {{ ref('inventory_totals') }} where day_dt = {{ night.date }}
    ) as totals (sign, units, cost, retail)
{% endset %}

{{ unbalanced(lines, ['units', 'cost', 'retail']) }}
