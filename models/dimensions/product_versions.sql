-- The snapshot's rows as versions that leave no gap: the first starts in 1900, and the current one ends in 2100.
{{ config(materialized='ephemeral') }}

with history as (
    select
        *,
        level_name = 'MEMBER' as is_item
    from {{ ref('product_history') }}
)

select
    is_item,
    -- Later batches number later, so a key never changes.
    cast(row_number() over (
        partition by is_item order by batch_id, level_name, coalesce(first_node_id, node_id)
    ) as integer) as row_wid,
    level_name,
    node_id,
    lvl4_prodcat_uid,
    lvl5_prodcat_uid,
    lvl6_prodcat_id,
    lvl7_prodcat_id,
    lvl8_prodcat_id,
    top_prodcat_id,
    batch_id as from_batch_id,
    coalesce(lead(batch_id) over by_node - 1, 2147483647) as to_batch_id,
    case
        when lag(batch_id) over by_node is null then {{ start_of_time() }}
        else cast(dbt_valid_from as date)
    end as effective_from_dt,
    coalesce(cast(dbt_valid_to - interval '1' day as date), {{ end_of_time() }}) as effective_to_dt,
    case when dbt_valid_to is null then 'Y' else 'N' end as current_flg
from history
window by_node as (partition by is_item, level_name, node_id order by batch_id)
union all
-- Not Known Yet, once as an item and once as a node.
select
    is_item,
    -1 as row_wid,
    null as level_name,
    null as node_id,
    null as lvl4_prodcat_uid,
    null as lvl5_prodcat_uid,
    null as lvl6_prodcat_id,
    null as lvl7_prodcat_id,
    null as lvl8_prodcat_id,
    null as top_prodcat_id,
    0 as from_batch_id,
    2147483647 as to_batch_id,
    {{ start_of_time() }} as effective_from_dt,
    {{ end_of_time() }} as effective_to_dt,
    'Y' as current_flg
from (values (true), (false)) as kinds (is_item)
