-- What looks wrong about the business date: a silent store, a total far from its weekday's usual, or stranded stock.
with trading as (
    select
        locations.scd1_wid,
        date_diff('day', sales.day_dt, today.business_dt) as age,
        sales.sls_amt - sales.ret_amt as net_sales
    from {{ ref('w_rtl_sls_lc_dy_a') }} as sales
    inner join {{ ref('w_rtl_curr_mcal_g') }} as today on sales.day_dt >= today.business_dt - interval '42' day
    inner join {{ ref('w_int_org_d') }} as locations on sales.org_wid = locations.row_wid
    where sales.basket_count + sales.unnumbered_line_qty > 0
),

-- Some stores shut on some weekdays, so the day to compare with is a week ago, or yesterday while there is no such day.
baseline as (
    select case when count(*) > 0 then 7 else 1 end as age from trading
    where age = 7
),

silent as (
    select trading.scd1_wid
    from trading
    cross join baseline
    group by trading.scd1_wid
    having bool_or(trading.age = baseline.age) and min(trading.age) > 0
),

weekdays as (
    select
        age,
        cast(sum(net_sales) as double) as net_sales
    from trading
    where age % 7 = 0
    group by age
),

totals as (
    select
        coalesce(max(net_sales) filter (where age = 0), 0) as today,
        avg(net_sales) filter (where age > 0) as usual,
        count(*) filter (where age > 0) as weeks
    from weekdays
),

gone as (
    select locations.*
    from {{ ref('w_int_org_d') }} as locations
    inner join {{ ref('w_rtl_curr_mcal_g') }} as today on {{ has_gone('locations', 'today.business_dt') }}
    where locations.current_flg = 'Y'
),

stranded as (
    select
        'Location ' || gone.org_num || case when gone.delete_flg = 'Y' then ' is dropped' else ' is closed' end
        || ', and still has ' as holder,
        sum(stock.inv_soh_qty) as units
    from {{ ref('inventory_open') }} as stock
    inner join gone on stock.org_wid = gone.row_wid
    where stock.inv_soh_qty <> 0
    group by gone.org_num, gone.delete_flg
    union all
    select
        'Deleted items (' || cast(count(distinct items.item) as varchar) || ', such as ' || min(items.item)
        || ') still have ' as holder,
        sum(stock.inv_soh_qty) as units
    from {{ ref('inventory_open') }} as stock
    inner join {{ ref('w_product_d') }} as items on stock.prod_wid = items.row_wid and items.delete_flg = 'Y'
    where stock.inv_soh_qty <> 0 and stock.org_wid not in (select gone.row_wid from gone)
    having count(*) > 0
)

select
    'silent_store' as kind,
    concat_ws(
        ' ', 'Store', stores.org_num, '(' || nullif(stores.org_desc, stores.org_num) || ')',
        'has gone silent: no sales.'
    ) as alert
from silent
inner join {{ ref('w_int_org_d') }} as stores on silent.scd1_wid = stores.scd1_wid and stores.current_flg = 'Y'
inner join {{ ref('w_rtl_curr_mcal_g') }} as today on coalesce(stores.close_dt, {{ end_of_time() }}) > today.business_dt
where stores.org_type_code = 'S' and stores.delete_flg = 'N'
union all
select
    'odd_total' as kind,
    'Net sales are ' || cast(cast(round(today) as bigint) as varchar) || ', far from this weekday''s usual '
    || cast(cast(round(usual) as bigint) as varchar) || '.' as alert
from totals
where weeks >= 2 and usual > 0 and abs(today - usual) > 0.4 * usual
union all
select
    'stranded_stock' as kind,
    holder || cast(cast(round(units) as bigint) as varchar) || ' units of stock.' as alert
from stranded
