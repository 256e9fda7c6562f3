-- The cost ranges that have ended. A night only adds FACTCLOSE's, less any that was replaced on the day it began.
-- depends_on: {{ ref('cost_snapshots') }}
{{ config(incremental_strategy='append', full_refresh=false, meta={'restates': 'ranges', 'partition_by': 'to_dt'}) }}

select
    prod_wid,
    org_wid,
    supplier_num,
    {{ position_values('cost') | join(', ') }},
    sent_dt,
    from_dt,
    to_dt
from {{ ref('cost_snapshots') if backfill_span() else ref('cost_changes') }}
where to_dt < {{ end_of_time() }} and from_dt <= to_dt
