-- One row per version of each node above items. A node gets a new version when any of its ancestors changes.
with nodes as (
    select
        versions.*,
        latest.local_id,
        coalesce(latest.node_desc, latest.local_id, versions.node_id) as node_desc,
        latest.delete_flg
    from {{ ref('product_versions') }} as versions
    left join {{ ref('known_product_nodes') }} as latest
        on versions.level_name = latest.level_name and versions.node_id = latest.node_id
    where not versions.is_item
)

select
    node.row_wid,
    node.level_name,
    node.node_id,
    node.local_id,
    case when node.row_wid = -1 then 'Not Known Yet' else node.node_desc end as node_desc,
    case node.level_name
        when 'SUBCLASS' then node.lvl5_prodcat_uid
        when 'CLASS' then node.lvl6_prodcat_id
        when 'DEPARTMENT' then node.lvl7_prodcat_id
        when 'GROUP' then node.lvl8_prodcat_id
        when 'DIVISION' then node.top_prodcat_id
    end as parent_id,
    node.lvl4_prodcat_uid,
    subclasses.local_id as lvl4_prodcat_id,
    subclasses.node_desc as lvl4_prodcat_desc,
    case when node.row_wid = -1 then -1 else subclasses.row_wid end as subclass_wid,
    node.lvl5_prodcat_uid,
    classes.local_id as lvl5_prodcat_id,
    classes.node_desc as lvl5_prodcat_desc,
    case when node.row_wid = -1 then -1 else classes.row_wid end as class_wid,
    node.lvl6_prodcat_id,
    departments.node_desc as lvl6_prodcat_desc,
    case when node.row_wid = -1 then -1 else departments.row_wid end as department_wid,
    node.lvl7_prodcat_id,
    item_groups.node_desc as lvl7_prodcat_desc,
    case when node.row_wid = -1 then -1 else item_groups.row_wid end as group_wid,
    node.lvl8_prodcat_id,
    divisions.node_desc as lvl8_prodcat_desc,
    case when node.row_wid = -1 then -1 else divisions.row_wid end as division_wid,
    node.top_prodcat_id,
    companies.node_desc as top_prodcat_desc,
    case when node.row_wid = -1 then -1 else companies.row_wid end as company_wid,
    node.effective_from_dt,
    node.effective_to_dt,
    node.current_flg,
    coalesce(node.delete_flg, 'N') as delete_flg,
    node.from_batch_id,
    node.to_batch_id
from nodes as node
-- Each ancestor is the version that was in force when this one began.
left join nodes as subclasses
    on
        subclasses.level_name = 'SUBCLASS' and node.lvl4_prodcat_uid = subclasses.node_id
        and node.from_batch_id between subclasses.from_batch_id and subclasses.to_batch_id
left join nodes as classes
    on
        classes.level_name = 'CLASS' and node.lvl5_prodcat_uid = classes.node_id
        and node.from_batch_id between classes.from_batch_id and classes.to_batch_id
left join nodes as departments
    on
        departments.level_name = 'DEPARTMENT' and node.lvl6_prodcat_id = departments.node_id
        and node.from_batch_id between departments.from_batch_id and departments.to_batch_id
left join nodes as item_groups
    on
        item_groups.level_name = 'GROUP' and node.lvl7_prodcat_id = item_groups.node_id
        and node.from_batch_id between item_groups.from_batch_id and item_groups.to_batch_id
left join nodes as divisions
    on
        divisions.level_name = 'DIVISION' and node.lvl8_prodcat_id = divisions.node_id
        and node.from_batch_id between divisions.from_batch_id and divisions.to_batch_id
left join nodes as companies
    on
        companies.level_name = 'COMPANY' and node.top_prodcat_id = companies.node_id
        and node.from_batch_id between companies.from_batch_id and companies.to_batch_id
