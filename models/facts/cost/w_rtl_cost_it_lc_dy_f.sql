-- Costs as date ranges. A new cost, a reclassification or a new rate closes the open range and opens another.
{{ config(incremental_strategy='view') }}

select
    batch_id,
    prod_wid,
    org_wid,
    supplier_num,
    {{ position_values('cost') | join(', ') }},
    sent_dt,
    from_dt,
    to_dt
from {{ ref('cost_closed') }}
union all
select
    batch_id,
    prod_wid,
    org_wid,
    supplier_num,
    {{ position_values('cost') | join(', ') }},
    sent_dt,
    from_dt,
    to_dt
from {{ ref('cost_open') }}
