-- One row per day of the fiscal calendar. Last year is given at 364 days, and by fiscal week number or, for calendar
-- months, by date.
with periods as (
    select
        *,
        min(mcal_period_st_dt) over (partition by mcal_year) as first_dt,
        max(mcal_period_end_dt) over (partition by mcal_year) as last_dt,
        min(mcal_year_start_dt) over (partition by mcal_year) as year_start_dt,
        min(mcal_year) over () as first_year
    from {{ ref('w_mcal_period_d') }}
),

-- A calendar may start in mid-year. Its first period is then as far into the year as the next year's of that number.
years as (
    select
        periods.mcal_year,
        case
            when periods.year_start_dt is not null then periods.year_start_dt
            when
                periods.mcal_year > periods.first_year or periods.mcal_period % 100 = 1
                or date_diff('day', periods.first_dt, periods.last_dt) >= 363
                then periods.first_dt
            else cast(
                periods.first_dt - date_diff('day', later.first_dt, later.mcal_period_st_dt) * interval '1' day as date
            )
        end as start_dt
    from periods
    left join periods as later
        on later.mcal_year = periods.mcal_year + 1 and later.mcal_period % 100 = periods.mcal_period % 100
    where periods.mcal_period_st_dt = periods.first_dt
),

days as (
    select
        days.*,
        cast(floor(date_diff('day', years.start_dt, days.wk_end_dt) / 7e0) as integer) + 1 as mcal_week
    from {{ ref('known_days') }} as days
    inner join years on days.mcal_year = years.mcal_year
),

placed as (
    select
        *,
        case
            when is_month then 10000 + month(day_dt) * 100 + day(day_dt)
            else mcal_week * 10 + day_of_week
        end as place_in_year
    from days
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
from placed as days
left join placed as last_year
    on days.mcal_year = last_year.mcal_year + 1 and days.place_in_year = last_year.place_in_year
order by days.day_dt
