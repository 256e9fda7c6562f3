-- Closing stock by item, location and fiscal week. A new week starts as a copy of the positions, then follows them.
{{ config(
    incremental_strategy='open_close',
    unique_key=['prod_wid', 'org_wid', 'wk_end_dt'],
    meta={'restates': 'wk_end_dt'},
) }}

{% set follows_on = not rebuilding() and not backfill_span() %}
{% set last_week %}
    (select previous_wk_end_dt from {{ ref('w_rtl_curr_mcal_g') }})
{% endset %}

select
    prod_wid,
    org_wid,
    wk_end_dt,
    {{ measures('inventory') }},
    1 as sign
from {{ ref('inventory_by_day') }}
where
    closes_week and to_dt >= {{ restate_from() }} and {{ restated('wk_end_dt') }}
    and wk_end_dt > {{ last_week if follows_on else start_of_time() }}
{% if follows_on %}
    union all
    select
        stock.prod_wid,
        stock.org_wid,
        today.wk_end_dt,
        {{ measures('inventory') }},
        stock.sign
    from {{ closed_and_opened(ref('w_rtl_inv_it_lc_dy_f')) }} as stock
    inner join {{ ref('w_rtl_curr_mcal_g') }} as today on today.wk_end_dt = today.previous_wk_end_dt
{% endif %}
