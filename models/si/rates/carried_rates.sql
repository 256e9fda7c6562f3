-- The rate into the primary currency on each day so far, and how tonight changes it.
-- After its END_DT a rate is no longer in force, but what is already loaded keeps it.
{% set night, stored_rates = tonight(), stored('dw', 'w_exch_rate_g') %}

with rates as (
    {{ sent_or_stored('exch_rate', ref('w_exch_rate_gs'), stored_rates) }}
),

spans as (
    select
        *,
        true as is_tonights
    from ({{ rate_spans('rates', night.currency) }}) as tonights
    {% if stored_rates %}
        union all
        select
            *,
            false as is_tonights
        from ({{ rate_spans(stored_rates, night.currency) }}) as last_nights
    {% endif %}
),

days as (
    select
        spans.currency,
        days.day_dt,
        spans.rate,
        spans.is_primary,
        spans.is_inverted,
        spans.is_tonights,
        days.day_dt <= spans.end_dt as is_in_force
    from spans
    inner join {{ ref('known_days') }} as days on spans.start_dt <= days.day_dt and spans.next_start_dt > days.day_dt
    where days.day_dt <= {{ night.date }}
),

-- On the days since the last batch, the open positions still have that batch's rate.
compared as (
    select
        days.*,
        earlier.rate as old_rate,
        days.day_dt = earlier.day_dt and earlier.is_in_force and not days.is_in_force as is_withdrawn
    from days
    left join days as earlier
        on
            days.currency = earlier.currency and not earlier.is_tonights
            and earlier.day_dt = least(days.day_dt, {{ night.previous_date }})
    where days.is_tonights
),

judged as (
    select
        *,
        {% if stored_rates and 'carried_rates' not in night.ledger %}
            -- Format 2 revalued nothing. So once, every day counts that follows a late or inverted rate, or a skip.
            not is_primary and day_dt >= least(
                coalesce(min(case when is_inverted then day_dt end) over (partition by currency), {{ end_of_time() }}),
                {{ first_late_day(stored_rates) }}
            ) or
        {% endif %}
        coalesce(rate <> old_rate, false) as has_changed
    from compared
)

select
    currency,
    day_dt,
    rate,
    is_primary,
    is_in_force,
    old_rate,
    has_changed,
    has_changed and day_dt <= greatest({{ night.yesterday }}, {{ night.previous_date }}) as is_corrected,
    coalesce(is_withdrawn, false) as is_withdrawn,
    coalesce(rate <> lag(rate) over (partition by currency order by day_dt), true) as is_new
from judged
