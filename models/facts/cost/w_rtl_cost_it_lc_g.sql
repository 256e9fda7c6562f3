-- Today's costs, one row per item, location and supplier. They are never summed.
{{ config(incremental_strategy='open_close', unique_key=['prod_wid', 'org_wid', 'supplier_num']) }}

select
    prod_wid,
    org_wid,
    supplier_num,
    doc_curr_code,
    {{ measures('cost', '#_lcl, #') }},
    sign
from {{ unapplied_positions(ref('w_rtl_cost_it_lc_dy_f')) }} as ranges
