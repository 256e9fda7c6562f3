-- Sales by item, location, fiscal week and retail type, under the hierarchy of the day of sale.
{{ config(unique_key=['prod_wid', 'org_wid', 'wk_end_dt', 'rtl_type_code']) }}

select
    prod_wid,
    org_wid,
    wk_end_dt,
    rtl_type_code,
    {{ sum_measures('sales') }}
from {{ unapplied(ref('sales_as_was')) }} as sales
group by prod_wid, org_wid, wk_end_dt, rtl_type_code
