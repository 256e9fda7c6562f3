-- Closing stock by department and fiscal week, under the hierarchy of the week's last loaded day.
{{ config(
    incremental_strategy='append',
    unique_key=['prod_dh_wid', 'wk_end_dt'],
    meta={'additive': true, 'restates': 'wk_end_dt'},
) }}

select
    subclasses.department_wid as prod_dh_wid,
    stock.wk_end_dt,
    {{ sum_measures('inventory') }}
from {{ ref('w_rtl_inv_sc_lc_wk_a') }} as stock
inner join {{ ref('w_prod_cat_dh') }} as subclasses on stock.prod_dh_wid = subclasses.row_wid
where {{ restated('stock.wk_end_dt') }}
group by subclasses.department_wid, stock.wk_end_dt
