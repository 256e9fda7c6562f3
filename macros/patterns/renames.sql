{# Ids that change: nodes that RENAME.csv declares, and ids that a spreadsheet has retyped. #}

{% macro is_renaming() %}{{ return(not execute or file_mode('rename') is not none) }}{% endmacro %}

{# A stored node's id as it is from tonight. With `by='child_level'`, `level` is that of the node's child. #}
{% macro renamed(subject, level, id, by='renamed_level') -%}
    {%- if is_renaming() -%}
        coalesce((
            select max(new_id) from {{ ref('node_renames') }} as renames
            where renames.subject = '{{ subject }}' and renames.{{ by }} = {{ level }} and renames.old_id = {{ id }}
        ), {{ id }})
    {%- else -%}
        {{ id }}
    {%- endif -%}
{%- endmacro %}

{# Gives a snapshot's rows the new ids before it compares, so that a rename makes no version. It can run twice. #}
{% macro rename_nodes(subject) %}
    {% set own = renamed(subject, 'level_name', 'node_id') %}
    {% if execute and is_renaming() and is_staged(this) and not sampling() and tonight().ledger.get(this.identifier) != tonight().batch_id %}
        {% do run_query('alter table ' ~ this ~ ' add column if not exists first_node_id varchar') %}
        {% set levels = declared(subject).levels %}
        {% set update %}
            update {{ this }} set first_node_id = coalesce(first_node_id, node_id), node_id = {{ own }}
            {% for level in levels %}, {{ level.id }} = {{ renamed(subject, "'" ~ level.name | upper ~ "'", level.id) }}{% endfor %}
        {% endset %}
        {% do run_query(update) %}
    {% endif %}
{% endmacro %}

{# What is left of an id that is retyped: 11.0, 011 and 11 are one, and so are A1 and a1. #}
{% macro loose_id(id) -%}
    coalesce(nullif(regexp_extract({{ id }}, '^''?0*(\d+)([.,]0+)?$', 1), ''), lower({{ composed(id) }}))
{%- endmacro %}

{# For each loose id among `members`, one member that has it. #}
{% macro lookalikes(members, key) -%}
    (select {{ loose_id(key) }} as loose_id, min({{ key }}) as member from {{ members }} group by 1)
{%- endmacro %}

{# The findings about ids, as (rule_id, interface, example). `before` and `nodes_before` are the stored dimensions. #}
{% macro id_findings(subject, sent_members, sent_nodes, members, before, nodes_before) %}
    {% set file = declared(subject) %}
    {% set name, key = "'" ~ file.interface ~ "'", file.key | first %}
    with ids as (
        select '{{ key | upper }}' as level_name, {{ key }} as id, delete_flg, false as is_sent from {{ before }} where current_flg = 'Y'
        union all
        select '{{ key | upper }}', {{ key }}, delete_flg, true from {{ sent_members }} where delete_flg = 'N'
        union all
        select lower(level_name), {{ renamed(subject, 'level_name', 'node_id') }}, delete_flg, false from {{ nodes_before }} where current_flg = 'Y'
        union all
        select lower(level_name), node_id, 'N', true from {{ sent_nodes }}
    ),

    {# An id such as 20~1 is made of several, and its own is the last. #}
    lost_or_new as (
        select level_name, id, {{ loose_id("regexp_extract(id, '[^~]*$')") }} as own_id, regexp_extract(id, '^.*~') as parent_id, bool_or(is_sent) as is_new
        from ids
        group by level_name, id
        having bool_or(is_sent) = bool_and(is_sent) and min(delete_flg) = 'N'
    ),

    moves as (
        {% for level in file.levels %}
            select '{{ level.name | upper }}' as level_name, old.{{ level.id }} as old_id, new.{{ level.id }} as new_id, count(*) as members
            from {{ before }} as old
            inner join {{ members }} as new on old.{{ key }} = new.{{ key }} and old.{{ level.id }} <> new.{{ level.id }}
            where old.current_flg = 'Y' and old.delete_flg = 'N' and new.delete_flg = 'N'
                and old.{{ level.id }} not in (select {{ level.id }} from {{ members }} where delete_flg = 'N')
            group by 1, 2, 3
            {{ 'union all' if not loop.last }}
        {% endfor %}
    )

    {# A file of changes loses nothing, so there only a decimal point gives a new id away. #}
    select 'ids_retyped', {{ name }}, new.level_name || ' ' || new.id || ' is new, and looks like ' || lost.id
    from lost_or_new as new
    inner join lost_or_new as lost
        on new.level_name = lost.level_name and new.own_id = lost.own_id and new.parent_id is not distinct from lost.parent_id
    where new.is_new and not lost.is_new and ({{ file_mode(subject) == 'FULL' }} or regexp_extract(new.id, '[.,]0+$') <> '')
    union all
    select 'node_renamed', {{ name }}, level_name || ',' || old_id || ',' || min(new_id) || '   (' || cast(sum(members) as varchar) || ' members)'
    from moves
    left join (select upper(level_name) as new_level, id from lost_or_new where is_new) as new on level_name = new_level and new_id = new.id
    group by level_name, old_id
    having count(*) = 1 and sum(members) > 100 and count(new.id) = 1
        {# Nobody renames an Unassigned node, or one whose id has only followed its parent's. #}
        and not starts_with(old_id, 'Unassigned') and not starts_with(min(new_id), 'Unassigned')
        and regexp_extract(old_id, '[^~]*$') <> regexp_extract(min(new_id), '[^~]*$')
{% endmacro %}

{# A declared rename must take effect, unless an earlier night has made it. Two nodes cannot become one. #}
{% macro rename_findings(declared_renames, renames) %}
    select 'impossible_rename', 'RENAME', level_name || ' ' || old_id || ' to ' || new_id
    from {{ declared_renames }}
    where level_name || ' ' || old_id not in (select renamed_level || ' ' || old_id from {{ renames }})
    {% for nodes in [stored('dw', 'w_prod_cat_dh'), stored('dw', 'w_int_org_dh')] if nodes %}
        {% set known = "(select level_name || ' ' || node_id from " ~ nodes ~ ' where row_wid <> -1)' %}
        and (level_name || ' ' || new_id not in {{ known }} or level_name || ' ' || old_id in {{ known }})
    {% endfor %}
    union all
    select 'impossible_rename', 'RENAME', renamed_level || ' ' || min(old_id) || ' and ' || max(old_id) || ' to ' || new_id
    from {{ renames }}
    group by subject, renamed_level, new_id
    having count(*) > 1
{% endmacro %}
