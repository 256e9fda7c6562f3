-- The cost ranges that are open: today's positions. Those that FACTCLOSE ends leave, and FACTOPEN's enter.
{{ config(
    incremental_strategy='open_close',
    unique_key=['prod_wid', 'org_wid', 'supplier_num'],
    full_refresh=false,
    meta={'restates': 'ranges'},
) }}

select
    prod_wid,
    org_wid,
    supplier_num,
    {{ position_values('cost') | join(', ') }},
    sent_dt,
    from_dt,
    to_dt,
    sign
from {{ tonights_ranges('cost') }}
where to_dt = {{ end_of_time() }} or sign = -1
