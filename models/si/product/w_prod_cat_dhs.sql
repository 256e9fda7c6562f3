-- The split, second half: tonight's nodes above items, each with the id of its parent.
-- A node that has two rows has two parents, which validation refuses.
with paths as (
    select distinct
        subclass_node,
        class_node,
        department_node,
        group_node,
        division_node,
        company_node,
        {{ level_columns('product') | join(', ') }}
    from {{ ref('product_paths') }}
    where delete_flg = 'N'
),

nodes as (
    select
        'SUBCLASS' as level_name,
        subclass_node as node_id,
        class_node as parent_id,
        lvl4_prodcat_id as local_id,
        {{ node_name('lvl4_prodcat_desc', 'coalesce(lvl4_prodcat_uid, lvl4_prodcat_id)') }} as node_desc
    from paths
    union all
    select
        'CLASS' as level_name,
        class_node as node_id,
        department_node as parent_id,
        lvl5_prodcat_id as local_id,
        {{ node_name('lvl5_prodcat_desc', 'coalesce(lvl5_prodcat_uid, lvl5_prodcat_id)') }} as node_desc
    from paths
    union all
    select
        'DEPARTMENT' as level_name,
        department_node as node_id,
        group_node as parent_id,
        null as local_id,
        {{ node_name('lvl6_prodcat_desc', 'lvl6_prodcat_id') }} as node_desc
    from paths
    union all
    select
        'GROUP' as level_name,
        group_node as node_id,
        division_node as parent_id,
        null as local_id,
        {{ node_name('lvl7_prodcat_desc', 'lvl7_prodcat_id') }} as node_desc
    from paths
    union all
    select
        'DIVISION' as level_name,
        division_node as node_id,
        company_node as parent_id,
        null as local_id,
        {{ node_name('lvl8_prodcat_desc', 'lvl8_prodcat_id') }} as node_desc
    from paths
    union all
    select
        'COMPANY' as level_name,
        company_node as node_id,
        null as parent_id,
        null as local_id,
        {{ node_name('top_prodcat_desc', 'top_prodcat_id') }} as node_desc
    from paths
    union all
    -- A DAT file comes already split.
    select
        level_name,
        node_id,
        case when level_name <> 'COMPANY' then coalesce(parent_id, 'Unassigned') end as parent_id,
        local_id,
        node_desc
    from {{ source('stg', 'w_prod_cat_dhs_dat') }}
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
