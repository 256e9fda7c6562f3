-- The calendar as tonight would leave it. A period that is sent replaces the stored ones that it overlaps.
{% set sent = ref('w_mcal_period_ds') %}

with periods as (
    {{ sent_or_stored('calendar', sent, stored('dw', 'w_mcal_period_d')) }}
)

select * from periods
where
    exists (
        select 1 from {{ sent }} as sent
        where sent.mcal_year = periods.mcal_year and sent.mcal_period = periods.mcal_period
    )
    or not exists (
        select 1 from {{ sent }} as sent
        where
            sent.mcal_period_st_dt <= periods.mcal_period_end_dt
            and sent.mcal_period_end_dt >= periods.mcal_period_st_dt
    )
