-- Today's stock, one row per item and location.
{{ config(incremental_strategy='open_close', unique_key=['prod_wid', 'org_wid']) }}

select
    prod_wid,
    org_wid,
    clearance_flg,
    {{ measures('inventory') }},
    sign
from {{ unapplied_positions(ref('w_rtl_inv_it_lc_dy_f')) }} as stock
