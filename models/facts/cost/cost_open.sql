-- The cost ranges that are open: today's positions. Those that FACTCLOSE ends leave, and FACTOPEN's enter.
-- depends_on: {{ ref('cost_snapshots') }}
-- depends_on: {{ ref('cost_changes') }}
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
{% if backfill_span() %}
    from {{ ref('cost_snapshots') }}
    where to_dt = {{ end_of_time() }}
{% else %}
    from {{ ref('cost_changes') }}
{% endif %}
