-- Every day of the calendar. A week is named by its last day; the other ids start with their year, to be unique.
select
    day_dt as day,
    wk_end_dt as week,
    mcal_year * 100 + mcal_period % 100 as month,
    mcal_year * 10 + mcal_qtr % 10 as quarter,
    mcal_year * 10 + mcal_half as half,
    mcal_year as year
from {{ ref('w_mcal_day_d') }}
