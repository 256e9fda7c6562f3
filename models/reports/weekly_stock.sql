-- Closing stock, weeks of cover and sell-through by week, location and department, all under today's hierarchy.
with lines as (
    select
        prod_dh_wid,
        org_wid,
        wk_end_dt,
        inv_soh_qty,
        inv_soh_cost_amt,
        inv_soh_rtl_amt,
        0 as net_units
    from {{ ref('w_rtl_inv_sc_lc_wk_cur_a') }}
    union all
    select
        prod_dh_wid,
        org_wid,
        wk_end_dt,
        0 as inv_soh_qty,
        0 as inv_soh_cost_amt,
        0 as inv_soh_rtl_amt,
        sls_qty - ret_qty as net_units
    from {{ ref('w_rtl_sls_sc_lc_wk_cur_a') }}
),

-- The rate of sale of an open week comes from the days that it has had.
weeks as (
    select
        days.wk_end_dt,
        count(*) / 7e0 as share_loaded
    from {{ ref('w_mcal_day_d') }} as days
    inner join {{ ref('w_rtl_curr_mcal_g') }} as today on days.day_dt <= today.business_dt
    group by days.wk_end_dt
)

select
    lines.wk_end_dt,
    locations.org_num as location,
    locations.org_desc as loc_name,
    locations.org_hier11_num as region,
    locations.org_hier11_desc as region_name,
    subclasses.lvl6_prodcat_id as dept,
    subclasses.lvl6_prodcat_desc as dept_name,
    sum(lines.inv_soh_qty) as stock_units,
    sum(lines.inv_soh_cost_amt) as stock_cost,
    sum(lines.inv_soh_rtl_amt) as stock_retail,
    sum(lines.net_units) as net_units,
    case
        when sum(lines.net_units) > 0 then max(weeks.share_loaded) * sum(lines.inv_soh_qty) / sum(lines.net_units)
    end as weeks_of_cover,
    cast(sum(lines.net_units) as double) / nullif(sum(lines.net_units + lines.inv_soh_qty), 0) as sell_through
from lines
inner join weeks on lines.wk_end_dt = weeks.wk_end_dt
inner join {{ ref('w_prod_cat_dh') }} as subclasses
    on lines.prod_dh_wid = subclasses.row_wid and subclasses.current_flg = 'Y'
inner join {{ ref('w_int_org_d') }} as locations on lines.org_wid = locations.row_wid and locations.current_flg = 'Y'
group by
    lines.wk_end_dt, locations.org_num, locations.org_desc, locations.org_hier11_num, locations.org_hier11_desc,
    subclasses.lvl6_prodcat_id, subclasses.lvl6_prodcat_desc
