-- What the as-is aggregates take tonight: this week anew, and the closed weeks that a reclassification moves.
-- From history they take the weeks of its snapshots.
-- depends_on: {{ ref('inventory_as_is') }}
{{ config(database='stage', schema='si', incremental_strategy='table', full_refresh=false) }}

{% set closed_weeks %}
    (select * from {{ ref('w_rtl_inv_it_lc_wk_a') }} where wk_end_dt < {{ tonight().first_new_date }})
{% endset %}

select
    prod_dh_wid as subclass_wid,
    org_wid,
    wk_end_dt,
    {{ measures('inventory') }}
from {{ ref('w_rtl_inv_sc_lc_wk_a') }}
where {{ 'false' if backfill_span() else 'wk_end_dt >= ' ~ tonight().first_new_date }}
union all
select
    subclass_wid,
    org_wid,
    wk_end_dt,
    {{ sum_measures('inventory') }}
{% if backfill_span() %}
    from {{ ref('inventory_as_is') }}
    where {{ in_backfill_span('wk_end_dt') }}
{% else %}
    from {{ moved_history('inventory', closed_weeks, 'wk_end_dt') }} as moved
{% endif %}
group by subclass_wid, org_wid, wk_end_dt
