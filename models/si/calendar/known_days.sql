-- The days of the known periods. Weeks are runs of seven days from each period's start.
with days as (
    select
        periods.mcal_year,
        periods.mcal_qtr,
        periods.mcal_period,
        cast(periods.mcal_period_st_dt + steps.n * interval '1' day as date) as day_dt,
        cast(periods.mcal_period_st_dt + (steps.n - steps.n % 7 + 6) * interval '1' day as date) as wk_end_dt,
        steps.n % 7 + 1 as day_of_week
    from {{ ref('known_periods') }} as periods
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
    wk_end_dt,
    day_of_week,
    mcal_period,
    mcal_qtr,
    mcal_year
from ranked
where choice = 1
