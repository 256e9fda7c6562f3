-- The whole totals of each item, location and week that changed. Cost is unknown until profit has been sent.
{{ config(meta={'incremental': true}) }}

with known as (
    select
        {{ ever_sent('sales', 'sls_profit_amt_lcl') }} as sls_profit,
        {{ ever_sent('sales', 'ret_profit_amt_lcl') }} as ret_profit
),

totals as (
    select
        item_wid,
        location_wid,
        wk_end_dt
        {% for side, prefix in [('sales', 'sls'), ('returns', 'ret')] %}
            {% for kind, code in [('reg', 'R'), ('pro', 'P'), ('clr', 'C')] %}
                {% for unit, measure in [('units', 'qty'), ('retail', 'amt'), ('profit', 'profit_amt')] %}
                    , cast(sum(case when rtl_type_code = '{{ code }}' then {{ prefix }}_{{ measure }} else 0 end) as decimal(18, 4))
                        as {{ side }}_{{ kind }}_{{ unit }}
                {% endfor %}
            {% endfor %}
        {% endfor %}
    from {{ weeks_to_export(this.identifier, ref('w_rtl_sls_trx_it_lc_dy_f'), ref('w_rtl_sls_it_lc_wk_a')) }} as weeks
    group by item_wid, location_wid, wk_end_dt
)

select
    items.item,
    locations.org_num as location,
    totals.wk_end_dt as eow_date,
    {{ each(
        '#_units, #_retail, case when known.sls_profit then #_retail - #_profit end as #_cost',
        ['sales_reg', 'sales_pro', 'sales_clr']
    ) }},
    {{ each(
        '#_units, #_retail, case when known.ret_profit or (known.sls_profit and #_retail = 0) then #_retail - #_profit end as #_cost',
        ['returns_reg', 'returns_pro', 'returns_clr']
    ) }}
from totals
inner join {{ ref('w_product_d') }} as items on totals.item_wid = items.row_wid
inner join {{ ref('w_int_org_d') }} as locations on totals.location_wid = locations.row_wid
cross join known
