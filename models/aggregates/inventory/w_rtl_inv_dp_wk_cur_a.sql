-- Closing stock by department and fiscal week, all under today's hierarchy.
{{ config(unique_key=['prod_dh_wid', 'wk_end_dt'], meta={'restates': 'wk_end_dt'}) }}

select
    subclasses.department_wid as prod_dh_wid,
    stock.wk_end_dt,
    {{ sum_measures('inventory') }}
from {{ unapplied(ref('inventory_as_is_changes'), history=ref('inventory_as_is')) }} as stock
inner join {{ ref('w_prod_cat_dh') }} as subclasses on stock.subclass_wid = subclasses.row_wid
group by subclasses.department_wid, stock.wk_end_dt
