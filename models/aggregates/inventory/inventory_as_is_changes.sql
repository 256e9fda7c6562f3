-- What the as-is aggregates take tonight: this week anew, and the closed weeks that a reclassification moves.
-- After a history's snapshots or a corrected rate, they take the weeks that those change anew too.
{{ config(database='stage', schema='si', incremental_strategy='table', full_refresh=false) }}

{% set this_week, as_is = ref('w_rtl_inv_sc_lc_wk_a'), ref('inventory_as_is') %}
{% set closed_weeks %}
    (select * from {{ ref('w_rtl_inv_it_lc_wk_a') }} where wk_end_dt < {{ first_changed_day() }})
{% endset %}

{% if restates_the_past() %}
    select
        subclass_wid,
        org_wid,
        wk_end_dt,
        {{ sum_measures('inventory') }}
    from {{ as_is }}
    where {{ changes_tonight('wk_end_dt') }}
    group by subclass_wid, org_wid, wk_end_dt
{% else %}
    select
        prod_dh_wid as subclass_wid,
        org_wid,
        wk_end_dt,
        {{ measures('inventory') }}
    from {{ this_week }}
    where {{ changes_tonight('wk_end_dt') }}
{% endif %}
union all
select
    subclass_wid,
    org_wid,
    wk_end_dt,
    {{ sum_measures('inventory') }}
from {{ moved_history('inventory', closed_weeks, 'wk_end_dt') }} as moved
group by subclass_wid, org_wid, wk_end_dt
