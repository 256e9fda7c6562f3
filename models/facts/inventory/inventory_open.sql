-- The stock ranges that are open: today's positions. Those that FACTCLOSE ends leave, and FACTOPEN's enter.
-- depends_on: {{ ref('inventory_snapshots') }}
-- depends_on: {{ ref('inventory_changes') }}
{{ config(
    incremental_strategy='open_close',
    unique_key=['prod_wid', 'org_wid'],
    full_refresh=false,
    meta={'restates': 'ranges'},
) }}

select
    prod_wid,
    org_wid,
    {{ position_values('inventory') | join(', ') }},
    sent_dt,
    from_dt,
    to_dt,
    sign
{% if backfill_span() %}
    from {{ ref('inventory_snapshots') }}
    where to_dt = {{ end_of_time() }}
{% else %}
    from {{ ref('inventory_changes') }}
{% endif %}
