{# Checks that read a whole table. `dbt test` and `dayclose verify` run them; a night does not. #}

{% test one_row_per(model, key) %}
    select {{ key | join(', ') }}, count(*) as row_count
    from {{ model }}
    group by {{ key | join(', ') }}
    having count(*) > 1 or {{ each('# is null', key, ' or ') }}
{% endtest %}

{# The ranges of one key follow each other day by day, with no overlap and no gap, and the last is open.
   Snapshots leave zeros out, so a range may just end where one of theirs does. #}
{% test ranges_follow_on(model, key, from_column, to_column, by_member=false) %}
    select *
    from (
        select
            {{ key | join(', ') }},
            {{ from_column }} as from_dt,
            {{ to_column }} as to_dt,
            lead({{ from_column }}) over (partition by {{ key | join(', ') }} order by {{ from_column }}) as next_from_dt
        from {{ model }} as ranges
        {% if by_member %}
            inner join (select row_wid as prod_wid, item from {{ ref('w_product_d') }}) as items using (prod_wid)
            inner join (select row_wid as org_wid, org_num from {{ ref('w_int_org_d') }}) as locations using (org_wid)
        {% endif %}
    ) as ordered
    where to_dt < from_dt or next_from_dt <= to_dt or (
        coalesce(date_diff('day', to_dt, next_from_dt) <> 1, to_dt <> {{ end_of_time() }})
        {% if by_member %}
            and not exists (
                select 1 from {{ source('ops', 'history_days') }} as days
                where days.holds_until is not null and (days.holds_until = to_dt or date_diff('day', to_dt, days.day_dt) = 1)
            )
        {% endif %}
    )
{% endtest %}

{# Each row points at the item and location versions that were in force on its own dates. #}
{% test has_the_versions_of(model, dates) %}
    select fact.*
    from {{ model }} as fact
    left join {{ ref('w_product_d') }} as items on fact.prod_wid = items.row_wid
    left join {{ ref('w_int_org_d') }} as locations on fact.org_wid = locations.row_wid
    where not coalesce(
        {{ each('fact.# between items.effective_from_dt and items.effective_to_dt', dates, ' and ') }}
        and {{ each('fact.# between locations.effective_from_dt and locations.effective_to_dt', dates, ' and ') }},
        false
    )
{% endtest %}

{# Each amount is its local one at the rate of its days. A row at an older rate cancels out with its reversal. #}
{% test has_the_rates_of(model, subject, dates) %}
    {% set amounts, today = declared(subject).amounts, ref('w_rtl_curr_mcal_g') %}
    {% set columns = ['doc_curr_code'] + dates %}
    with spans as ({{ rate_spans(ref('w_exch_rate_g'), '(select prime_currency_code from ' ~ today ~ ')') }}),

    rates as (
        select dates.*, spans.rate, spans.is_primary, spans.start_dt
        from (select distinct {{ columns | join(', ') }} from {{ model }}) as dates
        left join spans
            on dates.doc_curr_code = spans.currency
            and spans.start_dt <= least(dates.{{ dates | last }}, {{ tonight().date }})
            and spans.next_start_dt > dates.{{ dates | first }}
    ),

    compared as (
        select
            fact.prod_wid, fact.org_wid, {{ each('fact.#', columns) }}, rates.start_dt,
            {{ each('coalesce(fact.# - ' ~ converted('fact.#_lcl') ~ ', fact.#) as #', amounts) }}
        from {{ model }} as fact
        inner join rates on {{ each('fact.# = rates.#', columns, ' and ') }}
    )

    select prod_wid, org_wid, {{ columns | join(', ') }}, {{ each('sum(#) as #', amounts) }}
    from compared
    where {{ each('# <> 0', amounts, ' or ') }}
    group by prod_wid, org_wid, {{ columns | join(', ') }}, start_dt
    having {{ each('sum(#) <> 0', amounts, ' or ') }}
{% endtest %}
