-- Today's run of the stock export: all positions of active members, on hand plus in transit.
{{ config(schema='dw', incremental_strategy='view') }}

select
    today.batch_id as run_id,
    items.item,
    locations.org_num as location,
    today.wk_end_dt as eow_date,
    stock.clearance_flg as clear_ind,
    stock.inv_soh_qty + stock.inv_in_tran_qty as inventory_units,
    stock.inv_soh_cost_amt + stock.inv_in_tran_cost_amt as inventory_cost,
    stock.inv_soh_rtl_amt + stock.inv_in_tran_rtl_amt as inventory_retail
from {{ ref('inventory_open') }} as stock
inner join {{ ref('w_product_d') }} as items on stock.prod_wid = items.row_wid and items.delete_flg = 'N'
inner join {{ ref('w_int_org_d') }} as locations on stock.org_wid = locations.row_wid and locations.delete_flg = 'N'
cross join {{ ref('w_rtl_curr_mcal_g') }} as today
