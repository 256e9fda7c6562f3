{# Every member ever seen, as tonight leaves it. One that is missing from the file keeps its last parent. #}
{% macro known_members(subject, sent, nodes, before) %}
    {% set file, night, mode = declared(subject), tonight(), file_mode(subject) %}
    {% set key, attributes = file.key | first, member_attributes(subject) %}
    {% set parent = file.levels | first | default({}) %}
    {% set malformed = source('loader', 'malformed') %}
    {% set kept = column_types('select * from ' ~ before) if before else [] %}

    with sent as (
        {# Two different rows for a key refuse the night. Taking one lets the other checks go on. #}
        select * from (
            select *, row_number() over (partition by {{ key }} order by parent_id) as choice from {{ sent }}
        ) as ranked
        where choice = 1
    ),

    before as (
        {% if before %}
            select
                {{ key }},
                {% for name in attributes %}{{ name if name in kept else 'null as ' ~ name }}, {% endfor %}
                {{ parent.id }} as parent_id, delete_flg, placeholder_flg, flag_batch_id
            from {{ before }}
            where current_flg = 'Y' and row_wid <> -1
        {% else %}
            select *, 'N' as placeholder_flg, 0 as flag_batch_id from sent where false
        {% endif %}
    ),

    unread as (
        select {{ key }} from {{ malformed }} where interface = '{{ file.interface }}'
    ),

    {# A row that deletes a known member says nothing else about it. #}
    {% set as_before = "old." ~ key ~ " is not null and coalesce(new.delete_flg, 'Y') = 'Y'" %}
    merged as (
        select
            coalesce(new.{{ key }}, old.{{ key }}) as {{ key }},
            {% for name in attributes + ['parent_id'] %}
                {% set needs = level_columns(subject, ['id', 'local_id']) if name == 'parent_id' else [name] %}
                {% if mode == 'DELTA' and not needs | select('in', night.files[file.interface].columns) | list %}
                    case when old.{{ key }} is not null then old.{{ name }} else new.{{ name }} end as {{ name }},
                {% else %}
                    case when {{ as_before }} then old.{{ name }} else new.{{ name }} end as {{ name }},
                {% endif %}
            {% endfor %}
            case
                when new.{{ key }} is not null then new.delete_flg
                {% if mode == 'FULL' %}
                    {# An unreadable row is no deletion. If its key is unreadable too, it could be anyone's. #}
                    when old.placeholder_flg = 'N'
                        and exists (select 1 from sent)
                        and old.{{ key }} not in (select {{ key }} from unread) then 'Y'
                {% endif %}
                else old.delete_flg
            end as delete_flg,
            case when new.{{ key }} is null then old.placeholder_flg else 'N' end as placeholder_flg,
            old.delete_flg as old_delete_flg,
            coalesce(old.flag_batch_id, 0) as flag_batch_id
        from sent as new
        full outer join before as old on new.{{ key }} = old.{{ key }}
    ),

    admitted as (
        {{ placeholders(key) }}
    ),

    members as (
        select * from merged
        union all
        select
            {{ key }},
            {% for name in attributes %}
                {% if name == 'curr_code' %}
                    {# Never a guess: where locations differ in currency, the rows wait for theirs. #}
                    coalesce(max(currency), (select min(curr_code) from merged having count(distinct curr_code) = 1)),
                {% else %}
                    {{ "'Unassigned'" if name in ('item_desc', 'org_desc') else 'null' }},
                {% endif %}
            {% endfor %}
            'Unassigned', 'N', 'Y', null, 0
        from admitted
        where {{ key }} not in (select {{ key }} from merged)
        group by {{ key }}
    )

    select
        {{ each('members.#', file.key + attributes) }},
        members.delete_flg,
        members.placeholder_flg,
        case when members.delete_flg <> members.old_delete_flg then {{ night.batch_id }} else members.flag_batch_id end as flag_batch_id,
        {{ each("coalesce(nodes.#, 'Unassigned') as #", level_columns(subject, ['id'])) }}
    from members
    left join {{ nodes }} as nodes on members.parent_id = nodes.node_id and nodes.level_name = '{{ parent.name | upper }}'
{% endmacro %}

{# The ids that the operator admits, and under the `placeholders` setting every id that a fact names. #}
{% macro placeholders(key) %}
    select member as {{ key }}, currency from {{ source('loader', 'placeholders') }} where key_column = '{{ key }}'
    {% for subject in received(var('facts')) if tonight().placeholders %}
        {% set file = declared(subject) %}
        union select {{ key }}, null from {{ file.table }}
        {% if key == 'org_num' and file.other_location %}union select {{ file.other_location }}, null from {{ file.table }}{% endif %}
    {% endfor %}
    {% if tonight().placeholders and stored('rejects', 'ops') %}
        union select {{ key }}, null from {{ stored('rejects', 'ops') }} where state = 'held'
        {% if key == 'org_num' %}
            union select other_org_num, null from {{ stored('rejects', 'ops') }} where state = 'held' and other_org_num is not null
        {% endif %}
    {% endif %}
{% endmacro %}
