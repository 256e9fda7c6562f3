-- Stock as date ranges. A new position, a reclassification or a new rate closes the open range and opens another.
{{ config(incremental_strategy='view') }}

select
    batch_id,
    prod_wid,
    org_wid,
    {{ position_values('inventory') | join(', ') }},
    sent_dt,
    from_dt,
    to_dt
from {{ ref('inventory_closed') }}
union all
select
    batch_id,
    prod_wid,
    org_wid,
    {{ position_values('inventory') | join(', ') }},
    sent_dt,
    from_dt,
    to_dt
from {{ ref('inventory_open') }}
