-- The margin of the lines that came without a profit, from the cost in force on their day, and how many have no cost.
-- By subclass, location and day, under today's hierarchy. It is empty where the files have profits.
{{ config(
    unique_key=['prod_dh_wid', 'org_wid', 'day_dt'],
    meta={'additive': true, 'reconciles': false, 'restates': 'day_dt', 'restated_with': 'cost'},
) }}

{% set without_profit %}
    (select * from {{ ref('w_rtl_sls_trx_it_lc_dy_f') }} where {{ lacks_profit() }})
{% endset %}
{% set columns = 'prod_wid, org_wid, day_dt, cost_supplier_num, reversal_flg, ' ~ measures('sales') %}

with items as ({{ placements(ref('w_product_d'), 'subclass_wid') }}),

locations as ({{ placements(ref('w_int_org_d'), 'row_wid') }}),

moved_items as (
    select version_wid from items
    where has_moved
),

moved_locations as (
    select version_wid from locations
    where has_moved
),

lines as (
    -- The days whose costs may have changed are written again.
    select
        {{ columns }},
        false as is_moved
    from {{ without_profit }} as lines
    where {{ restated('day_dt') }}
    union all
    -- On other days, tonight's lines are added, and those of a reclassified item or location move.
    select
        {{ columns }},
        false as is_moved
    from {{ tonights(without_profit) }} as lines
    where not {{ restated('day_dt') }}
    union all
    select
        {{ columns }},
        true as is_moved
    from {{ without_profit }} as lines
    where
        batch_id < {{ tonight().batch_id }} and not {{ restated('day_dt') }}
        and prod_wid in (select moved_items.version_wid from moved_items)
    union all
    select
        {{ columns }},
        true as is_moved
    from {{ without_profit }} as lines
    where
        batch_id < {{ tonight().batch_id }} and not {{ restated('day_dt') }}
        and org_wid in (select moved_locations.version_wid from moved_locations)
        and prod_wid not in (select moved_items.version_wid from moved_items)
),

-- A line may have the profit of its sale and lack that of its return.
sides as (
    select
        *,
        case when sls_profit_amt = 0 and (sls_qty <> 0 or sls_amt <> 0) then 1 else 0 end as sold,
        case when ret_profit_amt = 0 and (ret_qty <> 0 or ret_amt <> 0) then 1 else 0 end as returned
    from lines
),

totals as (
    select
        prod_wid,
        org_wid,
        day_dt,
        cost_supplier_num,
        is_moved,
        cast(sum(sold * sls_qty - returned * ret_qty) as decimal(20, 4)) as units,
        cast(sum(sold * sls_amt - returned * ret_amt) as decimal(20, 4)) as amount,
        sum(case when reversal_flg = 'Y' then -1 else 1 end) as line_count
    from sides
    where sold + returned > 0
    group by prod_wid, org_wid, day_dt, cost_supplier_num, is_moved
),

costs as (
    {% if 'cost' in var('switched_off', []) | map('lower') %}
        select
            prod_wid,
            org_wid,
            cost_supplier_num as supplier_num,
            day_dt as from_dt,
            day_dt as to_dt,
            units as unit_cost
        from totals
        where false
    {% else %}
        select
            *,
            coalesce(nullif(net_cost_amt, 0), nullif(base_cost_amt, 0)) as unit_cost
        from {{ ref('w_rtl_cost_it_lc_dy_f') }}
    {% endif %}
),

-- The primary supplier's cost counts, or else the lowest.
costed as (
    select
        totals.*,
        coalesce(
            min(case when costs.supplier_num = totals.cost_supplier_num then costs.unit_cost end), min(costs.unit_cost)
        ) as unit_cost
    from totals
    left join costs
        on
            totals.prod_wid = costs.prod_wid and totals.org_wid = costs.org_wid
            and totals.day_dt between costs.from_dt and costs.to_dt
    group by
        totals.prod_wid, totals.org_wid, totals.day_dt, totals.cost_supplier_num, totals.is_moved,
        totals.units, totals.amount, totals.line_count
),

placed as (
    select
        products.subclass_wid as prod_dh_wid,
        stores.row_wid as org_wid,
        costed.day_dt,
        costed.amount - costed.units * costed.unit_cost as margin,
        costed.line_count
    from costed
    inner join {{ todays_versions(ref('w_product_d')) }} as products on costed.prod_wid = products.version_wid
    inner join {{ todays_versions(ref('w_int_org_d')) }} as stores on costed.org_wid = stores.version_wid
    union all
    select
        items.wid_before as prod_dh_wid,
        locations.wid_before as org_wid,
        costed.day_dt,
        costed.units * costed.unit_cost - costed.amount as margin,
        -costed.line_count as line_count
    from costed
    inner join items on costed.prod_wid = items.version_wid
    inner join locations on costed.org_wid = locations.version_wid
    where costed.is_moved
)

select
    prod_dh_wid,
    org_wid,
    day_dt,
    cast(coalesce(sum(margin), 0) as decimal(30, 8)) as margin,
    cast(sum(case when margin is null then line_count else 0 end) as bigint) as lines_without_cost
from placed
group by prod_dh_wid, org_wid, day_dt
