{#
    What tonight's reclassifications do to as-is totals: the history of each moved item or location, once with
    sign -1 under last night's keys and once with sign 1 under tonight's.
#}
{% macro moved_history(subject, history, period) -%}
    (
        with items as ({{ placements(ref('w_product_d'), 'subclass_wid') }}),

        locations as ({{ placements(ref('w_int_org_d'), 'row_wid') }}),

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

        select
            case when sides.sign = 1 then items.wid_now else items.wid_before end as subclass_wid,
            case when sides.sign = 1 then locations.wid_now else locations.wid_before end as org_wid,
            moved.{{ period }},
            {{ measures(subject, 'sides.sign * moved.# as #') }}
        from moved
        inner join items on moved.prod_wid = items.version_wid
        inner join locations on moved.org_wid = locations.version_wid
        cross join (values (-1), (1)) as sides (sign)
    )
{%- endmacro %}

{# For each version of a member, a key of the version that was current last night, and of the one that is now. #}
{% macro placements(dimension, key) %}
    select
        today.version_wid,
        last_night.{{ key }} as wid_before,
        today.{{ key }} as wid_now,
        last_night.row_wid <> today.row_wid as has_moved
    from {{ todays_versions(dimension) }} as today
    inner join {{ dimension }} as last_night
        on today.scd1_wid = last_night.scd1_wid
        and {{ tonight().previous_batch_id }} between last_night.from_batch_id and last_night.to_batch_id
{% endmacro %}

{# The current version of each member, once for each of its versions, which is `version_wid`. #}
{% macro todays_versions(dimension) -%}
    (
        select any_version.row_wid as version_wid, today.*
        from {{ dimension }} as any_version
        inner join {{ dimension }} as today on any_version.scd1_wid = today.scd1_wid and today.current_flg = 'Y'
    )
{%- endmacro %}
