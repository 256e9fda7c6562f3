-- Sales by department, region and fiscal week, all under today's hierarchy.
{{ config(unique_key=['prod_dh_wid', 'org_dh_wid', 'wk_end_dt']) }}

select
    subclasses.department_wid as prod_dh_wid,
    locations.region_wid as org_dh_wid,
    sales.wk_end_dt,
    {{ sum_measures('sales') }}
from {{ unapplied(ref('sales_as_is_changes'), history=ref('sales_as_is')) }} as sales
inner join {{ ref('w_prod_cat_dh') }} as subclasses on sales.subclass_wid = subclasses.row_wid
inner join {{ ref('w_int_org_d') }} as locations on sales.org_wid = locations.row_wid
group by subclasses.department_wid, locations.region_wid, sales.wk_end_dt
