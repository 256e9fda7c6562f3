{# Items and locations are both members of a tree. These macros serve either, from the `levels` of its source. #}

{% macro level_columns(subject, roles=('id', 'local_id', 'desc')) %}
    {% set columns = [] %}
    {% for level in declared(subject).levels %}
        {% for role in roles if role in level %}{% do columns.append(level[role]) %}{% endfor %}
    {% endfor %}
    {{ return(columns) }}
{% endmacro %}

{# What is overwritten on all versions of a member. #}
{% macro member_attributes(subject) %}
    {% set file = declared(subject) %}
    {{ return(file.columns | reject('in', file.key + level_columns(subject) + ['delete_flg']) | list) }}
{% endmacro %}

{# The rows with a `<level>_node` id for each level. A blank level is an Unassigned node under its parent. #}
{% macro with_holes_filled(subject, rows) -%}
    {%- set built = namespace(sql=rows) -%}
    {%- for level in declared(subject).levels | reverse -%}
        {%- set parent = loop.previtem -%}
        {%- set built.sql -%}
            (select *, coalesce(
                {{ level.id }},
                {% if not parent %}
                    'Unassigned'
                {% else %}
                    {% if level.local_id %}{{ parent.name }}_node || '~' || {{ level.local_id }},{% endif %}
                    case
                        when coalesce({{ parent.id }}, {{ parent.local_id or 'null' }}) is null then {{ parent.name }}_node
                        else 'Unassigned ({{ parent.name }} ' || {{ parent.name }}_node || ')'
                    end
                {% endif %}
            ) as {{ level.name }}_node from {{ built.sql }} as level_{{ loop.index }})
        {%- endset -%}
    {%- endfor -%}
    {{ built.sql }}
{%- endmacro %}

{# The members of the CSV file, or of the DAT file that comes already split. #}
{% macro split_members(subject, csv, dat) %}
    {% set file = declared(subject) %}
    {% set columns = each('#', file.key + member_attributes(subject)) %}
    {% set parent = file.levels | first | default({}) %}
    select distinct {{ columns }}, {{ parent.name }}_node as parent_id, delete_flg
    from {{ with_holes_filled(subject, csv) }} as csv_rows
    union all
    {% set in_dat = column_types('select * from ' ~ dat) if is_staged(dat) else [] %}
    select distinct
        {% for name in file.key + member_attributes(subject) %}{{ name if name in in_dat else 'null' }}, {% endfor %}
        coalesce({{ parent.id }}, 'Unassigned'), delete_flg
    from {{ dat }}
{% endmacro %}

{# One row per node and parent. A node that has two rows has two parents, which validation refuses. #}
{% macro split_nodes(subject, csv, dat) %}
    with paths as (
        select distinct {{ each('#', level_columns(subject)) }} from {{ csv }} where delete_flg = 'N'
    ),

    filled as (
        select * from {{ with_holes_filled(subject, 'paths') }} as csv_rows
    ),

    nodes as (
        {% for level in declared(subject).levels %}
            select
                '{{ level.name | upper }}' as level_name,
                {{ level.name }}_node as node_id,
                {{ 'null' if loop.last else loop.nextitem.name ~ '_node' }} as parent_id,
                {{ level.local_id or 'null' }} as local_id,
                coalesce({{ level.desc }}, case when coalesce({{ level.id }}, {{ level.local_id or 'null' }}) is null then 'Unassigned' end) as node_desc
            from filled
            union all
        {% endfor %}
        select level_name, node_id, case when level_name <> 'COMPANY' then coalesce(parent_id, 'Unassigned') end, local_id, node_desc
        from {{ dat }}
    )

    select
        level_name, node_id, parent_id, min(local_id) as local_id, min(node_desc) as node_desc,
        count(distinct node_desc) as name_count
    from nodes
    group by level_name, node_id, parent_id
{% endmacro %}

{# Every node ever seen, under its latest parent, with the ids of its ancestors. #}
{% macro known_nodes(subject, sent, before) %}
    {% set malformed = source('loader', 'malformed') %}
    {% set file = declared(subject) %}
    with candidates as (
        {% if before and file_mode(subject) == 'DELTA' %}
            {# A file of changes may name a node without its description, which then stays as it was. #}
            select
                1 as preference, new.level_name, new.node_id, new.parent_id, coalesce(new.local_id, old.local_id) as local_id,
                coalesce(new.node_desc, old.node_desc) as node_desc, 'N' as delete_flg
            from {{ sent }} as new
            left join {{ before }} as old on new.level_name = old.level_name and new.node_id = old.node_id and old.current_flg = 'Y'
        {% else %}
            select 1 as preference, level_name, node_id, parent_id, local_id, node_desc, 'N' as delete_flg from {{ sent }}
        {% endif %}
        {% if before %}
            union all
            select
                2, level_name, node_id, parent_id, local_id, node_desc,
                {% if file_mode(subject) == 'FULL' %}
                    case
                        when not exists (select 1 from {{ sent }}) then delete_flg
                        when exists (select 1 from {{ malformed }} where interface = '{{ file.interface }}') then delete_flg
                        else 'Y'
                    end
                {% else %}
                    delete_flg
                {% endif %}
            from {{ before }}
            where current_flg = 'Y' and row_wid <> -1
        {% endif %}
        {# The Unassigned branch, for placeholders and for members that come with no parent. #}
        {% for level in file.levels %}
            union all
            select 3, '{{ level.name | upper }}', 'Unassigned', {{ 'null' if loop.last else "'Unassigned'" }}, null, 'Unassigned', 'N'
        {% endfor %}
    ),

    ranked as (
        select *, row_number() over (partition by level_name, node_id order by preference, parent_id) as choice
        from candidates
    )

    {% for level in file.levels | reverse %}
        , {{ level.name }}_nodes as (
            select
                node.level_name, node.node_id, node.parent_id, node.local_id, node.node_desc, node.delete_flg
                {% for other in file.levels %}
                    {% if other.name == level.name %}
                        , node.node_id as {{ other.id }}
                    {% elif loop.index0 < file.levels.index(level) %}
                        , cast(null as varchar) as {{ other.id }}
                    {% else %}
                        , parent.{{ other.id }}
                    {% endif %}
                {% endfor %}
            from ranked as node
            {% if not loop.first %}
                inner join {{ loop.previtem.name }}_nodes as parent on node.parent_id = parent.node_id
            {% endif %}
            where node.choice = 1 and node.level_name = '{{ level.name | upper }}'
        )
    {% endfor %}

    {{ each('select * from #_nodes', file.levels | map(attribute='name') | list, ' union all ') }}
{% endmacro %}
