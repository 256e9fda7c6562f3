{# What a snapshot watches: the ancestors of every member and node. #}
{% macro ancestry(subject, members, nodes) %}
    {% set ids = each('#', level_columns(subject, ['id'])) %}
    select *, {{ tonight().batch_id }} as batch_id, cast({{ tonight().date }} as timestamp(6)) as business_dt
    from (
        {% if execute and tonight().ledger.get(this.identifier) == tonight().batch_id %}
        {# It holds this batch already, and the staged files may be gone. #}
        select level_name, node_id, {{ ids }} from {{ this }} where false
        {% else %}
        select 'MEMBER' as level_name, {{ declared(subject).key | first }} as node_id, {{ ids }} from {{ members }}
        union all
        select level_name, node_id, {{ ids }} from {{ nodes }}
        {# The Unassigned branch gets versions only once it has a member or a node. #}
        where node_id <> 'Unassigned' or exists (
            select 1 from {{ members }} where 'Unassigned' in ({{ ids }})
            union all
            select 1 from {{ nodes }} where parent_id = 'Unassigned' and node_id <> 'Unassigned'
        )
        {% endif %}
    ) as tree
{% endmacro %}

{# A snapshot's rows as versions with no gaps. Later batches number later, so a key never changes. #}
{% macro versions(subject, history, condition) %}
    {% set ids = level_columns(subject, ['id']) %}
    select
        cast(row_number() over (order by batch_id, level_name, node_id) as integer) as row_wid,
        level_name, node_id, {{ each('#', ids) }},
        batch_id as from_batch_id,
        coalesce(lead(batch_id) over by_node - 1, 2147483647) as to_batch_id,
        case when lag(batch_id) over by_node is null then {{ start_of_time() }} else cast(dbt_valid_from as date) end as effective_from_dt,
        coalesce(cast(dbt_valid_to - interval '1' day as date), {{ end_of_time() }}) as effective_to_dt,
        case when dbt_valid_to is null then 'Y' else 'N' end as current_flg
    from {{ history }}
    where {{ condition }}
    window by_node as (partition by level_name, node_id order by batch_id)
    union all
    select -1, null, null, {{ each('null', ids) }}, 0, 2147483647, {{ start_of_time() }}, {{ end_of_time() }}, 'Y'
{% endmacro %}

{% macro node_dimension(subject, history, nodes) %}
    {% set levels = declared(subject).levels %}
    with versions as (
        {{ versions(subject, history, "level_name <> 'MEMBER'") }}
    ),

    named as (
        select versions.*, nodes.local_id, nodes.node_desc, nodes.delete_flg
        from versions
        left join {{ nodes }} as nodes on versions.level_name = nodes.level_name and versions.node_id = nodes.node_id
    )

    select
        node.row_wid,
        node.level_name,
        node.node_id,
        node.local_id,
        case when node.row_wid = -1 then 'Not Known Yet' else node.node_desc end as node_desc,
        case node.level_name
            {% for level in levels[:-1] %}when '{{ level.name | upper }}' then node.{{ levels[loop.index].id }} {% endfor %}
        end as parent_id,
        {% for level in levels %}
            node.{{ level.id }},
            {% if level.local_id %}its_{{ level.name }}.local_id as {{ level.local_id }},{% endif %}
            its_{{ level.name }}.node_desc as {{ level.desc }},
            case when node.row_wid = -1 then -1 else its_{{ level.name }}.row_wid end as {{ level.name }}_wid,
        {% endfor %}
        node.effective_from_dt,
        node.effective_to_dt,
        node.current_flg,
        coalesce(node.delete_flg, 'N') as delete_flg,
        node.from_batch_id,
        node.to_batch_id
    from named as node
    {% for level in levels %}
        left join named as its_{{ level.name }}
            on its_{{ level.name }}.level_name = '{{ level.name | upper }}'
            and node.{{ level.id }} = its_{{ level.name }}.node_id
            and node.from_batch_id between its_{{ level.name }}.from_batch_id and its_{{ level.name }}.to_batch_id
    {% endfor %}
{% endmacro %}

{% macro member_dimension(subject, history, members, node_dimension) %}
    {% set file = declared(subject) %}
    {% set key, parent = file.key | first, file.levels | first | default({}) %}
    with versions as (
        {{ versions(subject, history, "level_name = 'MEMBER'") }}
    )

    select
        versions.row_wid,
        min(versions.row_wid) over (partition by versions.node_id) as scd1_wid,
        versions.node_id as {{ key }},
        {% for name in member_attributes(subject) %}
            {% if name in ('item_desc', 'org_desc') %}
                case when versions.row_wid = -1 then 'Not Known Yet' else members.{{ name }} end as {{ name }},
            {% else %}
                members.{{ name }},
            {% endif %}
        {% endfor %}
        {{ each('parent.#', level_columns(subject)) }},
        {{ each('coalesce(parent.#_wid, -1) as #_wid', file.levels | map(attribute='name') | list) }},
        versions.effective_from_dt,
        versions.effective_to_dt,
        versions.current_flg,
        coalesce(members.delete_flg, 'N') as delete_flg,
        coalesce(members.placeholder_flg, 'N') as placeholder_flg,
        versions.from_batch_id,
        versions.to_batch_id,
        coalesce(members.flag_batch_id, 0) as flag_batch_id
    from versions
    left join {{ members }} as members on versions.node_id = members.{{ key }}
    left join {{ node_dimension }} as parent
        on parent.level_name = '{{ parent.name | upper }}'
        and versions.{{ parent.id }} = parent.node_id
        and versions.from_batch_id between parent.from_batch_id and parent.to_batch_id
    order by versions.row_wid
{% endmacro %}

{# Each version that replaced another, with both paths written from the top down. #}
{% macro moves(subject, member_name, history) %}
    {% set path = "concat_ws(' > ', " ~ each('@.#', level_columns(subject, ['id']) | reverse | list) ~ ')' %}
    select
        '{{ subject | upper }}' as dimension,
        case when new.level_name = 'MEMBER' then '{{ member_name }}' else new.level_name end as level_name,
        new.node_id as member,
        cast(new.dbt_valid_from as date) as reclass_dt,
        {{ path | replace('@', 'old') }} as from_path,
        {{ path | replace('@', 'new') }} as to_path,
        new.batch_id
    from {{ history }} as new
    inner join {{ history }} as old
        on new.level_name = old.level_name and new.node_id = old.node_id and new.dbt_valid_from = old.dbt_valid_to
{% endmacro %}
