-- The whole totals of each item, location and week that changed. Cost is unknown in weeks before profit was sent.
{{ config(meta={'incremental': true}) }}

{% set cells = [] %}
{% for side, prefix in [('sales', 'sls'), ('returns', 'ret')] %}
    {% for kind, code in [('reg', 'R'), ('pro', 'P'), ('clr', 'C')] %}
        {% do cells.append((side ~ '_' ~ kind, prefix, code)) %}
    {% endfor %}
{% endfor %}

with profit as (
    select
        {{ first_sent('sales', 'sls_profit_amt_lcl') }} as sls_since,
        {{ first_sent('sales', 'ret_profit_amt_lcl') }} as ret_since
),

totals as (
    select
        {% for cell, prefix, code in cells %}
            {% for unit, measure in [('units', 'qty'), ('retail', 'amt'), ('profit', 'profit_amt')] %}
                cast(
                    sum(case when rtl_type_code = '{{ code }}' then {{ prefix }}_{{ measure }} else 0 end)
                    as decimal(18, 4)
                ) as {{ cell }}_{{ unit }},
            {% endfor %}
        {% endfor %}
        item_wid,
        location_wid,
        wk_end_dt
    from {{ weeks_to_export(this.identifier, ref('w_rtl_sls_trx_it_lc_dy_f'), ref('w_rtl_sls_it_lc_wk_a')) }} as weeks
    group by item_wid, location_wid, wk_end_dt
)

select
    items.item,
    locations.org_num as location,
    totals.wk_end_dt as eow_date,
    {% for cell, prefix, code in cells %}
        {{ cell }}_units,
        {{ cell }}_retail,
        case
            when
                totals.wk_end_dt >= profit.{{ prefix }}_since
                or {{ cell }}_profit <> 0
                or ({{ cell }}_retail = 0 and profit.sls_since is not null)
                then {{ cell }}_retail - {{ cell }}_profit
        end as {{ cell }}_cost{{ ',' if not loop.last }}
    {% endfor %}
from totals
inner join {{ ref('w_product_d') }} as items on totals.item_wid = items.row_wid
inner join {{ ref('w_int_org_d') }} as locations on totals.location_wid = locations.row_wid
cross join profit
