-- The stock ranges that have ended. A night only adds FACTCLOSE's, less any that was replaced on the day it began.
{{ config(incremental_strategy='append', full_refresh=false, meta={'restates': 'ranges', 'partition_by': 'to_dt'}) }}

select
    prod_wid,
    org_wid,
    {{ position_values('inventory') | join(', ') }},
    sent_dt,
    from_dt,
    to_dt
from {{ tonights_ranges('inventory') }}
where to_dt < {{ end_of_time() }} and from_dt <= to_dt
