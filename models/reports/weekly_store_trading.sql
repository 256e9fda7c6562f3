-- Trading by week and location. An open week is set against the same days of last year's.
select
    wk_end_dt,
    location,
    loc_name,
    region,
    region_name,
    {{ sum_years(['net_units', 'net_sales', 'margin', 'baskets']) }}
from {{ ref('daily_store_trading') }} as trading
inner join {{ ref('days_covered') }} as days on trading.day_dt = days.day_dt
group by wk_end_dt, location, loc_name, region, region_name
