-- Costs as date ranges. A new cost, a reclassification or a new rate closes the open range and opens another.
{{ config(
    incremental_strategy='upsert',
    unique_key=['prod_wid', 'org_wid', 'supplier_num', 'from_dt'],
    incremental_predicates=["to_dt = date '2100-01-01'"],
    full_refresh=false,
) }}

{{ open_and_close('cost', ref('w_rtl_cost_it_lc_dy_fs'), ref('cost_screened')) }}
