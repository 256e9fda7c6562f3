-- Today's prices, one row per item and location. They are never summed.
{{ config(incremental_strategy='open_close', unique_key=['prod_wid', 'org_wid']) }}

select
    prod_wid,
    org_wid,
    price_change_tran_type,
    doc_curr_code,
    {{ measures('price', '#_lcl, #') }},
    sign
from {{ unapplied_positions(ref('w_rtl_price_it_lc_dy_f')) }} as ranges
