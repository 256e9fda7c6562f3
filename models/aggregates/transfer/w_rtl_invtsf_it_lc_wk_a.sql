-- Transfers in and out by item, location, fiscal week and type.
{{ config(unique_key=['prod_wid', 'org_wid', 'wk_end_dt', 'tsf_type_id'], meta={'additive': true}) }}

{% set values = {'qty': 'tsf_qty', 'cost_amt': 'tsf_cost_amt', 'rtl_amt': 'tsf_rtl_amt'} %}

select
    legs.prod_wid,
    legs.org_wid,
    days.wk_end_dt,
    legs.tsf_type_id,
    {{ named_sums('tsf_in', values, "direction = 'in'") }},
    {{ named_sums('tsf_out', values, "direction = 'out'") }}
from {{ unapplied(ref('transfer_legs')) }} as legs
inner join {{ ref('w_mcal_day_d') }} as days on legs.day_dt = days.day_dt
group by legs.prod_wid, legs.org_wid, days.wk_end_dt, legs.tsf_type_id
