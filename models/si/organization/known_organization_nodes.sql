-- Every node above locations as tonight would leave it. One that is not sent keeps its parent, and moves with it.
with sent as (
    select * from {{ ref('w_int_org_dhs') }}
),

versions as (
    {{ current_versions(
        'organization',
        stored('dw', 'w_int_org_dh'),
        ['level_name', 'node_id', 'parent_id', 'local_id', 'node_desc', 'delete_flg'],
    ) }}
),

previous as (
    select
        level_name,
        {{ renamed('organization', 'level_name', 'node_id') }} as node_id,
        {{ renamed('organization', 'level_name', 'parent_id', by='child_level') }} as parent_id,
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
            and {{ file_mode('organization') == 'DELTA' }}
    union all
    select
        2 as preference,
        level_name,
        node_id,
        parent_id,
        local_id,
        node_desc,
        case when {{ is_deleted_if_missing('organization') }} then 'Y' else delete_flg end as delete_flg
    from previous
    union all
    -- The Unassigned branch, for placeholders and for locations that come with no parent.
    select
        3 as preference,
        level_name,
        'Unassigned' as node_id,
        case when level_name <> 'COMPANY' then 'Unassigned' end as parent_id,
        null as local_id,
        'Unassigned' as node_desc,
        'N' as delete_flg
    from (values ('DISTRICT'), ('REGION'), ('AREA'), ('CHAIN'), ('COMPANY')) as levels (level_name)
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
    districts.node_id as org_hier10_num,
    regions.node_id as org_hier11_num,
    areas.node_id as org_hier12_num,
    chains.node_id as org_hier13_num,
    companies.node_id as org_top_num
from nodes as node
left join nodes as districts
    on
        districts.level_name = 'DISTRICT'
        and districts.node_id = case when node.level_name = 'DISTRICT' then node.node_id end
left join nodes as regions
    on
        regions.level_name = 'REGION'
        and regions.node_id = case when node.level_name = 'REGION' then node.node_id else districts.parent_id end
left join nodes as areas
    on
        areas.level_name = 'AREA'
        and areas.node_id = case when node.level_name = 'AREA' then node.node_id else regions.parent_id end
left join nodes as chains
    on
        chains.level_name = 'CHAIN'
        and chains.node_id = case when node.level_name = 'CHAIN' then node.node_id else areas.parent_id end
inner join nodes as companies
    on
        companies.level_name = 'COMPANY'
        and companies.node_id = case when node.level_name = 'COMPANY' then node.node_id else chains.parent_id end
