-- One row per export and run. A run's id is its batch, so ids only grow, across an undo too.
{{ config(incremental_strategy='append', tags=['publish'], meta={'runs_after': 'exports'}) }}

with runs as (
    select
        '' as intf_name,
        0 as row_count,
        0 as since_batch_id
    where false
    {% for export in exports() if has_run_tonight(export) %}
        union all
        select
            '{{ export.alias | upper }}' as intf_name,
            count(*) as row_count,
            {{ exported_up_to(export.alias) }} as since_batch_id
        from {{ export.relation_name }}
        where run_id = {{ tonight().batch_id }}
    {% endfor %}
)

select
    cfg.intf_name,
    {{ tonight().batch_id }} as run_id,
    {{ tonight().date }} as business_dt,
    cast(runs.row_count as bigint) as row_count,
    case when runs.since_batch_id > 0 and cfg.load_type = 'incremental' then 'incremental' else 'full' end as load_type
from runs
inner join {{ ref('rap_intf_cfg') }} as cfg on runs.intf_name = cfg.intf_name
