{#
    Each rate into the primary currency, which has a rate of 1 for all time. A rate is in force from `start_dt` to
    `end_dt`, or until `next_start_dt` if a later one starts first.
#}
{% macro rate_spans(rates, primary_currency) %}
    select
        from_curcy_cd as currency,
        exchange_rate as rate,
        start_dt,
        coalesce(end_dt, {{ end_of_time() }}) as end_dt,
        lead(start_dt, 1, {{ end_of_time() }}) over (partition by from_curcy_cd order by start_dt) as next_start_dt,
        false as is_primary
    from {{ rates }}
    where to_curcy_cd = {{ primary_currency }} and from_curcy_cd <> to_curcy_cd
    union all
    select {{ primary_currency }}, 1, {{ start_of_time() }}, {{ end_of_time() }}, {{ end_of_time() }}, true
{% endmacro %}
