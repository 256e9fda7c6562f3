-- The snapshot's rows as versions that leave no gap: the first starts in 1900, and the current one ends in 2100.
{{ config(materialized='ephemeral') }}

with history as (
    select
        *,
        level_name = 'MEMBER' as is_location
    from {{ ref('organization_history') }}
)

select
    is_location,
    -- Later batches number later, so a key never changes.
    cast(row_number() over (
        partition by is_location order by batch_id, level_name, coalesce(first_node_id, node_id)
    ) as integer) as row_wid,
    level_name,
    node_id,
    org_hier10_num,
    org_hier11_num,
    org_hier12_num,
    org_hier13_num,
    org_top_num,
    batch_id as from_batch_id,
    coalesce(lead(batch_id) over by_node - 1, 2147483647) as to_batch_id,
    case
        when lag(batch_id) over by_node is null then {{ start_of_time() }}
        else cast(dbt_valid_from as date)
    end as effective_from_dt,
    coalesce(cast(dbt_valid_to - interval '1' day as date), {{ end_of_time() }}) as effective_to_dt,
    case when dbt_valid_to is null then 'Y' else 'N' end as current_flg
from history
window by_node as (partition by is_location, level_name, node_id order by batch_id)
union all
-- Not Known Yet, once as a location and once as a node.
select
    is_location,
    -1 as row_wid,
    null as level_name,
    null as node_id,
    null as org_hier10_num,
    null as org_hier11_num,
    null as org_hier12_num,
    null as org_hier13_num,
    null as org_top_num,
    0 as from_batch_id,
    2147483647 as to_batch_id,
    {{ start_of_time() }} as effective_from_dt,
    {{ end_of_time() }} as effective_to_dt,
    'Y' as current_flg
from (values (true), (false)) as kinds (is_location)
