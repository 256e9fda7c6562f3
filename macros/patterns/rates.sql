{#
    Each rate into the primary currency, which has a rate of 1 for all time. A rate is in force from `start_dt` to
    `end_dt`, or until `next_start_dt` if a later one starts first. One that is sent the other way round is inverted,
    and waits until no direct one is in force.
#}
{% macro rate_spans(rates, primary_currency) %}
    with quotes as (
        select from_curcy_cd as currency, cast(exchange_rate as decimal(30, 18)) as rate, start_dt, end_dt, false as is_inverted
        from {{ rates }}
        where to_curcy_cd = {{ primary_currency }} and from_curcy_cd <> to_curcy_cd
        union all
        select to_curcy_cd, try_cast(1 / cast(exchange_rate as double) as decimal(30, 18)), start_dt, end_dt, true
        from {{ rates }}
        where from_curcy_cd = {{ primary_currency }} and from_curcy_cd <> to_curcy_cd and exchange_rate > 0
    ),

    numbered as (
        select
            currency, rate, start_dt, coalesce(end_dt, {{ end_of_time() }}) as end_dt, is_inverted,
            sum(case when is_inverted then 0 else 1 end) over by_start as direct_no,
            lead(start_dt, 1, {{ end_of_time() }}) over by_start as next_quote_dt
        from quotes
        window by_start as (partition by currency order by start_dt, is_inverted)
    ),

    delayed as (
        select
            *,
            greatest(start_dt, coalesce(
                max(case when not is_inverted then cast(end_dt + interval '1' day as date) end) over (partition by currency, direct_no), start_dt
            )) as free_dt
        from numbered
    ),

    spans as (
        select currency, rate, case when is_inverted then free_dt else start_dt end as start_dt, end_dt, is_inverted
        from delayed
        where not is_inverted or (free_dt <= end_dt and free_dt < next_quote_dt)
    )

    select
        currency, rate, start_dt, end_dt,
        lead(start_dt, 1, {{ end_of_time() }}) over (partition by currency order by start_dt) as next_start_dt,
        is_inverted,
        false as is_primary
    from spans
    union all
    select {{ primary_currency }}, 1, {{ start_of_time() }}, {{ end_of_time() }}, {{ end_of_time() }}, false, true
{% endmacro %}

{# For each currency whose rate changes tonight on a day that is loaded, the first such day. Most nights have none. #}
{% macro corrected_rates() %}
    {% set night = tonight() %}
    {% if 'corrected' not in night and execute and night.get('ledger', {}).get('carried_rates') == night.batch_id and scratch_table('carried_rates') %}
        {% set found = {} %}
        {% for currency, day in run_query('select currency, min(day_dt) from ' ~ scratch_table('carried_rates') ~ ' where is_corrected group by 1') %}
            {% do found.update({currency: "date '" ~ day ~ "'"}) %}
        {% endfor %}
        {% do night.update(corrected=found) %}
    {% endif %}
    {{ return(night.get('corrected', {})) }}
{% endmacro %}

{# Whether a row's currency is corrected on or before this day. #}
{% macro has_corrected_rate(day) -%}
    (false{% for currency, first in corrected_rates().items() %} or (doc_curr_code = '{{ currency }}' and {{ day }} >= {{ first }}){% endfor %})
{%- endmacro %}

{#
    The rows that bring a transaction fact to tonight's rates: each row that stands at another value is reversed, and
    posted again. Those that tonight's file replaces are left to it. `flags` go along.
#}
{% macro revalued_rows(subject, fact, rates, staged, flags) %}
    {% set file = declared(subject) %}
    {% set numbers, labels = file.local_measures + file.amounts, (line_labels(subject) + flags) | join(', ') %}
    {% set line = (line_labels(subject) + numbers) | join(', ') %}
    with earlier as (
        select {{ labels }}, batch_id, reversal_flg, {{ each("case when reversal_flg = 'Y' then -# else # end as #", numbers) }}
        from {{ fact }} as fact
        where {{ has_corrected_rate('day_dt') }} and day_dt >= {{ corrected_rates().values() | min }} and batch_id < {{ tonight().batch_id }}
        {% if file_mode(subject) == 'REPLACE' %}
            and not exists (select 1 from {{ replaced_days(staged) }} as named where named.row_wid = fact.org_wid and named.day_dt = fact.day_dt)
        {% endif %}
    ),

    valued as (
        select earlier.*, {{ each(converted('earlier.#_lcl') ~ ' as new_#', file.amounts) }}
        from earlier
        inner join {{ rates }} as rates on earlier.doc_curr_code = rates.currency and earlier.day_dt = rates.day_dt
    ),

    counted as (
        select
            *,
            row_number() over (partition by {{ line }}, reversal_flg order by batch_id desc) as copy_no,
            sum(case when reversal_flg = 'Y' then -1 else 1 end) over (partition by {{ line }}) as copies_standing
        from valued
        where {{ each('# <> new_#', file.amounts, ' or ') }}
    )

    select
        {{ labels }},
        {{ each('case when is_new then # else -# end as #', file.local_measures) }},
        {{ each('case when is_new then new_# else -# end as #', file.amounts) }},
        case when is_new then 'N' else 'Y' end as reversal_flg
    from counted
    cross join (values (false), (true)) as sides (is_new)
    where reversal_flg = 'N' and copy_no <= copies_standing
{% endmacro %}

{# The ranges that a corrected rate touches, as `changes` would leave them. #}
{% macro ranges_to_revalue(subject, changes, stored_open, stored_closed) %}
    {% set key = position_key(subject) %}
    {% set touched = has_corrected_rate('to_dt') ~ ' and not (' ~ touches_backfill_span() ~ ')' %}
    select {{ (key + position_values(subject)) | join(', ') }}, sent_dt, from_dt, to_dt
    from {{ changes }}
    where {{ has_corrected_rate('to_dt') }} and from_dt <= to_dt
    union all
    select * from {{ stored_ranges(subject, stored_closed) }} as ranges where {{ touched }}
    union all
    select * from {{ stored_ranges(subject, stored_open) }} as ranges
    where {{ touched }} and not exists (
        select 1 from {{ changes }} as leaving where leaving.sign <> 1 and {{ each('leaving.# = ranges.#', key, ' and ') }}
    )
{% endmacro %}

{# For each currency and pair of dates among `ranges`, the parts that have one rate each. #}
{% macro parts_by_rate(ranges, rates) %}
    select
        dates.doc_curr_code, dates.from_dt, dates.to_dt, runs.rate, runs.is_primary,
        greatest(dates.from_dt, runs.first_dt) as first_dt, least(dates.to_dt, runs.last_dt) as last_dt
    from (select distinct doc_curr_code, from_dt, to_dt from {{ ranges }}) as dates
    inner join (
        select
            currency, rate, is_primary, day_dt as first_dt,
            coalesce(cast(lead(day_dt) over (partition by currency order by day_dt) - interval '1' day as date), {{ end_of_time() }}) as last_dt
        from {{ rates }}
        where is_new
    ) as runs on dates.doc_curr_code = runs.currency and dates.from_dt <= runs.last_dt and dates.to_dt >= runs.first_dt
{% endmacro %}

{# The first day that had passed before its rate came, or before the batch that went over it. #}
{% macro first_late_day(rates) -%}
    (
        select coalesce(min(day_dt), {{ end_of_time() }})
        from (
            select rates.start_dt as day_dt
            from {{ rates }} as rates
            inner join {{ ops('batches') }} as batches on rates.batch_id = batches.batch_id and rates.start_dt <= batches.previous_dt
            union all
            select previous_dt from {{ ops('batches') }} where date_diff('day', previous_dt, business_dt) > 1
        ) as late
    )
{%- endmacro %}
