-- Net sales and margin by day, location and department against last year, all under today's hierarchy.
select
    sales.report_dt as day_dt,
    sales.wk_end_dt,
    locations.org_num as location,
    locations.org_desc as loc_name,
    locations.org_hier11_num as region,
    locations.org_hier11_desc as region_name,
    subclasses.lvl6_prodcat_id as dept,
    subclasses.lvl6_prodcat_desc as dept_name,
    {{ by_year(['net_units', 'net_sales', 'margin']) }}
from {{ with_last_year(ref('w_rtl_sls_sc_lc_dy_cur_a'), 'prod_dh_wid, org_wid') }} as sales
inner join {{ ref('days_covered') }} as days on sales.report_dt = days.day_dt
inner join {{ ref('w_prod_cat_dh') }} as subclasses
    on sales.prod_dh_wid = subclasses.row_wid and subclasses.current_flg = 'Y'
inner join {{ ref('w_int_org_d') }} as locations on sales.org_wid = locations.row_wid and locations.current_flg = 'Y'
group by 1, 2, 3, 4, 5, 6, 7, 8
