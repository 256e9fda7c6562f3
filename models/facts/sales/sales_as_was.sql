-- Sales lines with their week, and their subclass on the day of sale.
{{ config(incremental_strategy='view') }}

select
    sales.batch_id,
    sales.prod_wid,
    items.subclass_wid,
    sales.org_wid,
    sales.day_dt,
    days.wk_end_dt,
    sales.rtl_type_code,
    {{ measures('sales') }}
from {{ ref('w_rtl_sls_trx_it_lc_dy_f') }} as sales
inner join {{ ref('w_product_d') }} as items on sales.prod_wid = items.row_wid
inner join {{ ref('w_mcal_day_d') }} as days on sales.day_dt = days.day_dt
