-- The rate into the primary currency on each day so far. A currency has no row for a day without a rate.
with rates as (
    {{ sent_or_stored('exch_rate', ref('w_exch_rate_gs'), stored('w_exch_rate_g')) }}
),

spans as (
    select
        from_curcy_cd as currency,
        exchange_rate as rate,
        start_dt,
        coalesce(end_dt, {{ dusk() }}) as end_dt,
        lead(start_dt, 1, {{ dusk() }}) over (partition by from_curcy_cd order by start_dt) as next_start_dt
    from rates
    where to_curcy_cd = {{ tonight().currency }} and from_curcy_cd <> to_curcy_cd
    union all
    select
        {{ tonight().currency }} as currency,
        1 as rate,
        {{ dawn() }} as start_dt,
        {{ dusk() }} as end_dt,
        {{ dusk() }} as next_start_dt
)

select
    spans.currency,
    days.day_dt,
    spans.rate,
    spans.currency = {{ tonight().currency }} as is_primary
from spans
inner join {{ ref('known_days') }} as days
    on days.day_dt between spans.start_dt and spans.end_dt and spans.next_start_dt > days.day_dt
where days.day_dt <= {{ tonight().date }}
