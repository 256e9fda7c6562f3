-- The nodes whose ids change tonight: those that RENAME.csv declares, and those below whose ids are made from theirs.
{% set trees = {
    'product': [ref('w_prod_cat_dhs'), stored('dw', 'w_prod_cat_dh')],
    'organization': [ref('w_int_org_dhs'), stored('dw', 'w_int_org_dh')],
} %}

with sent as (
    {% for subject, (sent, _) in trees.items() %}
        select
            '{{ subject }}' as subject,
            level_name,
            node_id
        from {{ sent }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
),

-- Each stored node, once for itself and once for each of its ancestors.
lineage as (
    select
        '' as subject,
        '' as level_name,
        '' as node_id,
        '' as child_level,
        '' as ancestor_level,
        '' as ancestor_id,
        0 as height
    where false
    {% for subject, (_, nodes) in trees.items() if nodes %}
        {% set levels = declared(subject).levels %}
        {% for level in levels %}
            union all
            select
                '{{ subject }}' as subject,
                level_name,
                node_id,
                case level_name
                    {% for below, above in zip(levels, levels[1:]) %}
                        when '{{ above.name | upper }}' then '{{ below.name | upper }}'
                    {% endfor %}
                    else 'MEMBER'
                end as child_level,
                '{{ level.name | upper }}' as ancestor_level,
                {{ level.id }} as ancestor_id,
                {{ loop.index }} as height
            from {{ nodes }}
            where current_flg = 'Y'
        {% endfor %}
    {% endfor %}
),

-- The nearest renamed ancestor decides.
candidates as (
    select
        lineage.subject,
        lineage.level_name,
        lineage.child_level,
        lineage.node_id,
        case
            when lineage.level_name = renames.level_name then renames.new_id
            when starts_with(lineage.node_id, renames.old_id || '~')
                then renames.new_id || substr(lineage.node_id, length(renames.old_id) + 1)
            when starts_with(lineage.node_id, 'Unassigned (')
                then replace(
                    replace(lineage.node_id, ' ' || renames.old_id || '~', ' ' || renames.new_id || '~'),
                    lower(renames.level_name) || ' ' || renames.old_id || ')',
                    lower(renames.level_name) || ' ' || renames.new_id || ')'
                )
        end as new_id,
        row_number() over (
            partition by lineage.subject, lineage.level_name, lineage.node_id order by lineage.height, renames.new_id
        ) as choice
    from lineage
    inner join {{ source('stg', 'node_renames_dts') }} as renames
        on lineage.ancestor_level = renames.level_name and lineage.ancestor_id = renames.old_id
    inner join sent
        on lineage.subject = sent.subject and renames.level_name = sent.level_name and renames.new_id = sent.node_id
)

select
    subject,
    level_name as renamed_level,
    child_level,
    node_id as old_id,
    new_id
from candidates
where
    choice = 1 and new_id <> node_id
    and not exists (
        select 1 from sent
        where
            sent.subject = candidates.subject and sent.level_name = candidates.level_name
            and sent.node_id = candidates.node_id
    )
    and not exists (
        select 1 from lineage
        where
            lineage.subject = candidates.subject and lineage.level_name = candidates.level_name
            and lineage.node_id = candidates.new_id
    )
