-- Stock by subclass, location and day, under that day's hierarchy: the last day's totals plus tonight's change.
-- depends_on: {{ ref('inventory_by_day') }}
{{ config(
    incremental_strategy='append',
    unique_key=['prod_dh_wid', 'org_wid', 'day_dt'],
    meta={'additive': true, 'restates': 'day_dt'},
) }}

with stock as (
    {% if rebuilding() or restates_the_past() %}
        select
            items.subclass_wid as prod_dh_wid,
            stock.org_wid,
            stock.day_dt,
            {{ measures('inventory') }}
        from {{ ref('inventory_by_day') }} as stock
        inner join {{ ref('w_product_d') }} as items on stock.prod_wid = items.row_wid
        where {{ restated('stock.day_dt') }} and stock.to_dt >= {{ restate_from() }}
    {% else %}
        select
            items.subclass_wid as prod_dh_wid,
            stock.org_wid,
            {{ tonight().date }} as day_dt,
            {{ measures('inventory', 'stock.sign * # as #') }}
        from {{ ref('inventory_changes') }} as stock
        inner join {{ ref('w_product_d') }} as items on stock.prod_wid = items.row_wid
        union all
        select
            carried.prod_dh_wid,
            carried.org_wid,
            days.day_dt,
            {{ measures('inventory') }}
        from {{ widened('inventory', this) }} as carried
        inner join {{ ref('w_mcal_day_d') }} as days
            on days.day_dt between {{ restate_from() }} and {{ tonight().date }}
        where carried.day_dt = {{ tonight().previous_date }}
    {% endif %}
)

select
    prod_dh_wid,
    org_wid,
    day_dt,
    {{ sum_measures('inventory') }}
from stock
group by prod_dh_wid, org_wid, day_dt
having {{ each('sum(#) <> 0', declared('inventory').measures, ' or ') }}
