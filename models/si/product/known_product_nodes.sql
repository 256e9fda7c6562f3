-- Every node above items as tonight would leave it. One that is not sent keeps its parent, and moves with it.
with sent as (
    select * from {{ ref('w_prod_cat_dhs') }}
),

versions as (
    {{ current_versions(
        'product',
        stored('dw', 'w_prod_cat_dh'),
        ['level_name', 'node_id', 'parent_id', 'local_id', 'node_desc', 'delete_flg'],
    ) }}
),

previous as (
    select
        level_name,
        {{ renamed('product', 'level_name', 'node_id') }} as node_id,
        {{ renamed('product', 'level_name', 'parent_id', by='child_level') }} as parent_id,
        local_id,
        -- A node with no name is shown by its id, which may change.
        nullif(node_desc, coalesce(local_id, node_id)) as node_desc,
        delete_flg
    from versions
),

candidates as (
    -- A file of changes may name a node without its description, which then stays as it was.
    select
        1 as preference,
        sent.level_name,
        sent.node_id,
        sent.parent_id,
        coalesce(sent.local_id, previous.local_id) as local_id,
        coalesce(sent.node_desc, previous.node_desc) as node_desc,
        'N' as delete_flg
    from sent
    left join previous
        on
            sent.level_name = previous.level_name and sent.node_id = previous.node_id
            and {{ file_mode('product') == 'DELTA' }}
    union all
    select
        2 as preference,
        level_name,
        node_id,
        parent_id,
        local_id,
        node_desc,
        case when {{ is_deleted_if_missing('product') }} then 'Y' else delete_flg end as delete_flg
    from previous
    union all
    -- The Unassigned branch, for placeholders and for items that come with no parent.
    select
        3 as preference,
        level_name,
        'Unassigned' as node_id,
        case when level_name <> 'COMPANY' then 'Unassigned' end as parent_id,
        null as local_id,
        'Unassigned' as node_desc,
        'N' as delete_flg
    from (values ('SUBCLASS'), ('CLASS'), ('DEPARTMENT'), ('GROUP'), ('DIVISION'), ('COMPANY')) as levels (level_name)
),

ranked as (
    select
        *,
        row_number() over (partition by level_name, node_id order by preference, parent_id) as choice
    from candidates
),

nodes as (
    select * from ranked
    where choice = 1
)

-- Its ancestor at each level is the node itself, or the parent of its ancestor one level down.
select
    node.level_name,
    node.node_id,
    node.parent_id,
    node.local_id,
    node.node_desc,
    node.delete_flg,
    subclasses.node_id as lvl4_prodcat_uid,
    classes.node_id as lvl5_prodcat_uid,
    departments.node_id as lvl6_prodcat_id,
    item_groups.node_id as lvl7_prodcat_id,
    divisions.node_id as lvl8_prodcat_id,
    companies.node_id as top_prodcat_id
from nodes as node
left join nodes as subclasses
    on
        subclasses.level_name = 'SUBCLASS'
        and subclasses.node_id = case when node.level_name = 'SUBCLASS' then node.node_id end
left join nodes as classes
    on
        classes.level_name = 'CLASS'
        and classes.node_id = case when node.level_name = 'CLASS' then node.node_id else subclasses.parent_id end
left join nodes as departments
    on
        departments.level_name = 'DEPARTMENT'
        and departments.node_id = case when node.level_name = 'DEPARTMENT' then node.node_id else classes.parent_id end
left join nodes as item_groups
    on
        item_groups.level_name = 'GROUP'
        and item_groups.node_id = case when node.level_name = 'GROUP' then node.node_id else departments.parent_id end
left join nodes as divisions
    on
        divisions.level_name = 'DIVISION'
        and divisions.node_id = case when node.level_name = 'DIVISION' then node.node_id else item_groups.parent_id end
inner join nodes as companies
    on
        companies.level_name = 'COMPANY'
        and companies.node_id = case when node.level_name = 'COMPANY' then node.node_id else divisions.parent_id end
