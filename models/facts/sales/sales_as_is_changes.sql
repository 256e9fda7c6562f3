-- What the as-is aggregates add tonight: the new sales, and the earlier ones that a reclassification moves.
{{ config(database='stage', schema='si', full_refresh=false) }}

{% set earlier %}
    (select * from {{ ref('w_rtl_sls_trx_it_lc_dy_f') }} where batch_id < {{ tonight().batch_id }})
{% endset %}

with lines as (
    select
        subclass_wid,
        org_wid,
        day_dt,
        {{ measures('sales') }}
    from {{ tonights(ref('sales_as_is')) }} as sales
    union all
    -- Each of these is taken off last night's keys, and added to tonight's.
    select
        subclass_wid,
        org_wid,
        day_dt,
        {{ measures('sales') }}
    from {{ moved_history('sales', earlier, 'day_dt') }} as moved
),

totals as (
    select
        subclass_wid,
        org_wid,
        day_dt,
        {{ sum_measures('sales') }}
    from lines
    group by subclass_wid, org_wid, day_dt
)

select
    totals.subclass_wid,
    totals.org_wid,
    totals.day_dt,
    {{ measures('sales') }},
    days.wk_end_dt
from totals
inner join {{ ref('w_mcal_day_d') }} as days on totals.day_dt = days.day_dt
