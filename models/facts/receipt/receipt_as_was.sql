-- Receipts with their week, and their subclass on the day of receipt.
{{ config(incremental_strategy='view') }}

select
    receipts.batch_id,
    receipts.prod_wid,
    items.subclass_wid,
    receipts.org_wid,
    receipts.day_dt,
    days.wk_end_dt,
    {{ measures('receipt') }}
from {{ ref('w_rtl_invrc_it_lc_dy_f') }} as receipts
inner join {{ ref('w_product_d') }} as items on receipts.prod_wid = items.row_wid
inner join {{ ref('w_mcal_day_d') }} as days on receipts.day_dt = days.day_dt
