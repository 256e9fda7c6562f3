{#
    What tonight's reclassifications do to as-is totals: the history of each moved item or location, once with
    sign -1 under last night's keys and once with sign 1 under tonight's.
#}
{% macro moved_history(subject, history, period) -%}
    (
        with items as ({{ placements(ref('w_product_d')) }}),

        locations as ({{ placements(ref('w_int_org_d')) }}),

        moved as (
            select prod_wid, org_wid, {{ period }}, {{ measures(subject) }}
            from {{ history }} as history
            where prod_wid in (select version_wid from items where has_moved)
            union all
            {# A row whose item and location both moved is counted above. #}
            select prod_wid, org_wid, {{ period }}, {{ measures(subject) }}
            from {{ history }} as history
            where org_wid in (select version_wid from locations where has_moved)
                and prod_wid not in (select version_wid from items where has_moved)
        )

        select items.subclass_wid, locations.row_wid as org_wid, moved.{{ period }}, {{ measures(subject, 'items.sign * moved.# as #') }}
        from moved
        inner join items on moved.prod_wid = items.version_wid
        inner join locations on moved.org_wid = locations.version_wid and items.sign = locations.sign
    )
{%- endmacro %}

{# For each version of a member, the one that was current last night (sign -1) and the one that is now (sign 1). #}
{% macro placements(dimension) %}
    {% set night = tonight() %}
    select
        any_version.row_wid as version_wid,
        sides.sign,
        in_force.*,
        in_force.current_flg = 'N' or in_force.from_batch_id = {{ night.batch_id }} as has_moved
    from {{ dimension }} as any_version
    cross join (values (-1, {{ night.previous_batch_id }}), (1, {{ night.batch_id }})) as sides (sign, batch_id)
    inner join {{ dimension }} as in_force
        on any_version.scd1_wid = in_force.scd1_wid
        and sides.batch_id between in_force.from_batch_id and in_force.to_batch_id
    where any_version.from_batch_id < {{ night.batch_id }}
{% endmacro %}

{# The rows with `subclass_wid` and `org_wid` as they are today. #}
{% macro under_todays_hierarchy(subject, rows, other_columns) %}
    select
        item_now.subclass_wid,
        location_now.row_wid as org_wid,
        {{ each('fact.#', other_columns + declared(subject).measures) }}
    from {{ rows }} as fact
    inner join {{ ref('w_product_d') }} as item_then on fact.prod_wid = item_then.row_wid
    inner join {{ ref('w_product_d') }} as item_now on item_then.scd1_wid = item_now.scd1_wid and item_now.current_flg = 'Y'
    inner join {{ ref('w_int_org_d') }} as location_then on fact.org_wid = location_then.row_wid
    inner join {{ ref('w_int_org_d') }} as location_now
        on location_then.scd1_wid = location_now.scd1_wid and location_now.current_flg = 'Y'
{% endmacro %}

{% macro with_subclass_and_week(subject, fact, other_columns=[]) %}
    select
        fact.batch_id, fact.prod_wid, items.subclass_wid, fact.org_wid, fact.day_dt, days.wk_end_dt,
        {{ each('fact.#', other_columns + declared(subject).measures) }}
    from {{ fact }} as fact
    inner join {{ ref('w_product_d') }} as items on fact.prod_wid = items.row_wid
    inner join {{ ref('w_mcal_day_d') }} as days on fact.day_dt = days.day_dt
{% endmacro %}

{# By subclass, location and day: tonight's transactions under today's keys, and the earlier ones that moved. #}
{% macro as_is_changes(subject, fact, as_is) %}
    {% set earlier = '(select * from ' ~ fact ~ ' where batch_id < ' ~ tonight().batch_id ~ ')' %}
    select changes.*, days.wk_end_dt
    from (
        select subclass_wid, org_wid, day_dt, {{ sum_measures(subject) }}
        from (
            select subclass_wid, org_wid, day_dt, {{ measures(subject) }} from {{ tonights(as_is) }} as new_rows
            union all
            select subclass_wid, org_wid, day_dt, {{ measures(subject) }} from {{ moved_history(subject, earlier, 'day_dt') }} as moved
        ) as lines
        group by subclass_wid, org_wid, day_dt
    ) as changes
    inner join {{ ref('w_mcal_day_d') }} as days on changes.day_dt = days.day_dt
{% endmacro %}
