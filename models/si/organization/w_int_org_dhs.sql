-- The split, second half: tonight's nodes above locations, each with the id of its parent.
-- A node that has two rows has two parents, which validation refuses.
with paths as (
    select distinct
        district_node,
        region_node,
        area_node,
        chain_node,
        company_node,
        {{ level_columns('organization') | join(', ') }}
    from {{ ref('organization_paths') }}
    where delete_flg = 'N'
),

nodes as (
    select
        'DISTRICT' as level_name,
        district_node as node_id,
        region_node as parent_id,
        null as local_id,
        {{ node_name('org_hier10_desc', 'org_hier10_num') }} as node_desc
    from paths
    union all
    select
        'REGION' as level_name,
        region_node as node_id,
        area_node as parent_id,
        null as local_id,
        {{ node_name('org_hier11_desc', 'org_hier11_num') }} as node_desc
    from paths
    union all
    select
        'AREA' as level_name,
        area_node as node_id,
        chain_node as parent_id,
        null as local_id,
        {{ node_name('org_hier12_desc', 'org_hier12_num') }} as node_desc
    from paths
    union all
    select
        'CHAIN' as level_name,
        chain_node as node_id,
        company_node as parent_id,
        null as local_id,
        {{ node_name('org_hier13_desc', 'org_hier13_num') }} as node_desc
    from paths
    union all
    select
        'COMPANY' as level_name,
        company_node as node_id,
        null as parent_id,
        null as local_id,
        {{ node_name('org_top_desc', 'org_top_num') }} as node_desc
    from paths
    union all
    -- A DAT file comes already split.
    select
        level_name,
        node_id,
        case when level_name <> 'COMPANY' then coalesce(parent_id, 'Unassigned') end as parent_id,
        local_id,
        node_desc
    from {{ source('stg', 'w_int_org_dhs_dat') }}
)

select
    level_name,
    node_id,
    parent_id,
    min(local_id) as local_id,
    min(node_desc) as node_desc,
    count(distinct node_desc) as name_count
from nodes
group by level_name, node_id, parent_id
