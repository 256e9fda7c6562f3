-- The rate into the primary currency on each day so far. A currency has no row for a day without a rate.
with rates as (
    {{ sent_or_stored('exch_rate', ref('w_exch_rate_gs'), stored('dw', 'w_exch_rate_g')) }}
),

spans as (
    {{ rate_spans('rates', tonight().currency) }}
)

select
    spans.currency,
    days.day_dt,
    spans.rate,
    spans.is_primary
from spans
inner join {{ ref('known_days') }} as days
    on days.day_dt between spans.start_dt and spans.end_dt and spans.next_start_dt > days.day_dt
where days.day_dt <= {{ tonight().date }}
