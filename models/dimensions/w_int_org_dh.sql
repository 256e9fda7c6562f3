-- One row per version of each node above locations. A node gets a new version when any of its ancestors changes.
with nodes as (
    select
        versions.*,
        latest.local_id,
        coalesce(latest.node_desc, latest.local_id, versions.node_id) as node_desc,
        latest.delete_flg
    from {{ ref('organization_versions') }} as versions
    left join {{ ref('known_organization_nodes') }} as latest
        on versions.level_name = latest.level_name and versions.node_id = latest.node_id
    where not versions.is_location
)

select
    node.row_wid,
    node.level_name,
    node.node_id,
    node.local_id,
    case when node.row_wid = -1 then 'Not Known Yet' else node.node_desc end as node_desc,
    case node.level_name
        when 'DISTRICT' then node.org_hier11_num
        when 'REGION' then node.org_hier12_num
        when 'AREA' then node.org_hier13_num
        when 'CHAIN' then node.org_top_num
    end as parent_id,
    node.org_hier10_num,
    districts.node_desc as org_hier10_desc,
    case when node.row_wid = -1 then -1 else districts.row_wid end as district_wid,
    node.org_hier11_num,
    regions.node_desc as org_hier11_desc,
    case when node.row_wid = -1 then -1 else regions.row_wid end as region_wid,
    node.org_hier12_num,
    areas.node_desc as org_hier12_desc,
    case when node.row_wid = -1 then -1 else areas.row_wid end as area_wid,
    node.org_hier13_num,
    chains.node_desc as org_hier13_desc,
    case when node.row_wid = -1 then -1 else chains.row_wid end as chain_wid,
    node.org_top_num,
    companies.node_desc as org_top_desc,
    case when node.row_wid = -1 then -1 else companies.row_wid end as company_wid,
    node.effective_from_dt,
    node.effective_to_dt,
    node.current_flg,
    coalesce(node.delete_flg, 'N') as delete_flg,
    node.from_batch_id,
    node.to_batch_id
from nodes as node
-- Each ancestor is the version that was in force when this one began.
left join nodes as districts
    on
        districts.level_name = 'DISTRICT' and node.org_hier10_num = districts.node_id
        and node.from_batch_id between districts.from_batch_id and districts.to_batch_id
left join nodes as regions
    on
        regions.level_name = 'REGION' and node.org_hier11_num = regions.node_id
        and node.from_batch_id between regions.from_batch_id and regions.to_batch_id
left join nodes as areas
    on
        areas.level_name = 'AREA' and node.org_hier12_num = areas.node_id
        and node.from_batch_id between areas.from_batch_id and areas.to_batch_id
left join nodes as chains
    on
        chains.level_name = 'CHAIN' and node.org_hier13_num = chains.node_id
        and node.from_batch_id between chains.from_batch_id and chains.to_batch_id
left join nodes as companies
    on
        companies.level_name = 'COMPANY' and node.org_top_num = companies.node_id
        and node.from_batch_id between companies.from_batch_id and companies.to_batch_id
