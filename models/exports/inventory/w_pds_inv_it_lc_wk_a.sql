-- All of today's positions for active members: on hand plus in transit.
-- Within a week the last run carries over, and only the positions that changed leave it (sign -1) and enter (sign 1).
{{ config(unique_key=['item', 'location'], meta={'carries_over': true}) }}

select
    items.item,
    locations.org_num as location,
    today.wk_end_dt as eow_date,
    stock.clearance_flg as clear_ind,
    stock.inv_soh_qty + stock.inv_in_tran_qty as inventory_units,
    stock.inv_soh_cost_amt + stock.inv_in_tran_cost_amt as inventory_cost,
    stock.inv_soh_rtl_amt + stock.inv_in_tran_rtl_amt as inventory_retail,
    stock.sign
from {{ positions_to_export(ref('w_rtl_inv_it_lc_g')) }} as stock
inner join {{ ref('w_product_d') }} as items on stock.prod_wid = items.row_wid
inner join {{ ref('w_int_org_d') }} as locations on stock.org_wid = locations.row_wid
cross join {{ ref('w_rtl_curr_mcal_g') }} as today
where stock.sign = -1 or (items.delete_flg = 'N' and locations.delete_flg = 'N')
