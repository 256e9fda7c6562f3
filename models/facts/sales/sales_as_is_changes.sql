-- What the as-is aggregates add tonight: the new sales, and the earlier ones that a reclassification moves.
{{ config(database='stage', schema='si', full_refresh=false) }}

{% set earlier %}
    (select * from {{ ref('w_rtl_sls_trx_it_lc_dy_f') }} where batch_id < {{ tonight().batch_id }})
{% endset %}

with changes as (
    select
        subclass_wid,
        org_wid,
        day_dt,
        {{ measures('sales') }}
    from {{ tonights(ref('sales_as_is')) }} as sales
    union all
    select
        subclass_wid,
        org_wid,
        day_dt,
        {{ measures('sales') }}
    from {{ moved_history('sales', earlier, 'day_dt') }} as moved
)

select
    changes.subclass_wid,
    changes.org_wid,
    changes.day_dt,
    days.wk_end_dt,
    {{ sum_measures('sales') }}
from changes
inner join {{ ref('w_mcal_day_d') }} as days on changes.day_dt = days.day_dt
group by changes.subclass_wid, changes.org_wid, changes.day_dt, days.wk_end_dt
