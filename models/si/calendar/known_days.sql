-- The days of the known periods. Weeks are runs of seven days from each period's start.
-- Calendar months have a type such as MONTH_SAT, and their weeks run on from one to the next, ending on that day.
with week_ends (period_type, days_after_monday) as (
    values
    ('MONTH_MON', 0), ('MONTH_TUE', 1), ('MONTH_WED', 2), ('MONTH_THU', 3),
    ('MONTH_FRI', 4), ('MONTH_SAT', 5), ('MONTH_SUN', 6)
),

-- Time starts on a Monday.
periods as (
    select
        periods.*,
        week_ends.period_type is not null as is_month,
        coalesce(
            (date_diff('day', {{ start_of_time() }}, periods.mcal_period_st_dt) + 6 - week_ends.days_after_monday) % 7,
            0
        ) as days_into_week
    from {{ ref('known_periods') }} as periods
    left join week_ends on periods.mcal_period_type = week_ends.period_type
),

days as (
    select
        periods.mcal_year,
        periods.mcal_qtr,
        periods.mcal_period,
        periods.is_month,
        cast(periods.mcal_period_st_dt + steps.n * interval '1' day as date) as day_dt,
        cast((steps.n + periods.days_into_week) % 7 + 1 as integer) as day_of_week
    from periods
    inner join {{ numbers(371) }} as steps
        on steps.n <= date_diff('day', periods.mcal_period_st_dt, periods.mcal_period_end_dt)
),

-- Overlapping periods refuse the night. One row a day lets the other checks go on.
ranked as (
    select
        *,
        row_number() over (partition by day_dt order by mcal_year, mcal_period) as choice
    from days
)

select
    day_dt,
    cast(day_dt + (7 - day_of_week) * interval '1' day as date) as wk_end_dt,
    day_of_week,
    mcal_period,
    mcal_qtr,
    mcal_year,
    is_month
from ranked
where choice = 1
