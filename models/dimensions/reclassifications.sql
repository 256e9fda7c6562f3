-- One row each time an item, a location or a node got other ancestors. Paths are written from the top down.
with history as (
    select
        'PRODUCT' as dimension,
        case when level_name = 'MEMBER' then 'ITEM' else level_name end as level_name,
        node_id,
        concat_ws(
            ' > ', top_prodcat_id, lvl8_prodcat_id, lvl7_prodcat_id, lvl6_prodcat_id, lvl5_prodcat_uid, lvl4_prodcat_uid
        ) as path,
        batch_id,
        dbt_valid_from,
        dbt_valid_to
    from {{ ref('product_history') }}
    union all
    select
        'ORGANIZATION' as dimension,
        case when level_name = 'MEMBER' then 'LOCATION' else level_name end as level_name,
        node_id,
        concat_ws(' > ', org_top_num, org_hier13_num, org_hier12_num, org_hier11_num, org_hier10_num) as path,
        batch_id,
        dbt_valid_from,
        dbt_valid_to
    from {{ ref('organization_history') }}
),

ended as (
    select * from history
    where dbt_valid_to is not null
)

select
    started.dimension,
    started.level_name,
    started.node_id as member,
    cast(started.dbt_valid_from as date) as reclass_dt,
    ended.path as from_path,
    started.path as to_path,
    started.batch_id
from history as started
inner join ended
    on
        started.dimension = ended.dimension and started.level_name = ended.level_name
        and started.node_id = ended.node_id and started.dbt_valid_from = ended.dbt_valid_to
