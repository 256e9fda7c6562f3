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
