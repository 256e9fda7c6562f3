-- A sample to change or delete: net sales by week and brand, under today's brands.
select
    sales.wk_end_dt,
    items.brand_name,
    sum(sales.sls_qty - sales.ret_qty) as net_units,
    sum(sales.sls_amt - sales.ret_amt) as net_sales
from {{ ref('w_rtl_sls_it_wk_a') }} as sales
inner join {{ ref('w_product_d') }} as items on sales.prod_wid = items.row_wid
group by sales.wk_end_dt, items.brand_name
