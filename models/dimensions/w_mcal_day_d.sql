-- One row per day of the fiscal calendar. Last year is given at 364 days, and by fiscal week number.
with years as (
    select
        mcal_year,
        coalesce(min(mcal_year_start_dt), min(mcal_period_st_dt)) as start_dt
    from {{ ref('w_mcal_period_d') }}
    group by mcal_year
),

days as (
    select
        days.*,
        cast(floor(date_diff('day', years.start_dt, days.day_dt) / 7e0) as integer) + 1 as mcal_week
    from {{ ref('known_days') }} as days
    inner join years on days.mcal_year = years.mcal_year
)

select
    days.day_dt,
    days.wk_end_dt,
    days.day_of_week,
    days.mcal_week,
    days.mcal_period,
    days.mcal_qtr,
    case when days.mcal_qtr % 10 <= 2 then 1 else 2 end as mcal_half,
    days.mcal_year,
    cast(days.day_dt - interval '364' day as date) as ly_day_dt,
    cast(days.wk_end_dt - interval '364' day as date) as ly_wk_end_dt,
    last_year.day_dt as ly_fiscal_day_dt,
    last_year.wk_end_dt as ly_fiscal_wk_end_dt
from days
left join days as last_year
    on
        days.mcal_year = last_year.mcal_year + 1
        and days.mcal_week = last_year.mcal_week
        and days.day_of_week = last_year.day_of_week
order by days.day_dt
