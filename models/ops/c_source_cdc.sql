-- Change tracking: the batches whose changes each export's latest run holds. Its next run starts after them.
{{ config(tags=['publish']) }}

with runs as (
    select
        *,
        lag(run_id, 1, 0) over (partition by intf_name order by run_id) as previous_run_id,
        max(run_id) over (partition by intf_name) as latest_run_id
    from {{ ref('rap_intf_run_status') }}
)

select
    runs.intf_name,
    cfg.source_table,
    case when runs.load_type = 'full' then 0 else runs.previous_run_id end as after_batch_id,
    runs.run_id as last_batch_id,
    runs.business_dt as last_business_dt
from runs
left join {{ ref('rap_intf_cfg') }} as cfg on runs.intf_name = cfg.intf_name
where runs.run_id = runs.latest_run_id
