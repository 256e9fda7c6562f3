-- The whole totals of each item, location and week that changed. Cost is unknown in weeks before profit was sent.
{{ config(meta={'incremental': true}) }}

{% set sides = {'sales': 'sls', 'returns': 'ret'} %}
{% set kinds = {'reg': 'R', 'pro': 'P', 'clr': 'C'} %}
{# Discount, and any measure that is declared later, goes out as a plain total. #}
{% set split = ['sls_qty', 'sls_amt', 'sls_profit_amt', 'ret_qty', 'ret_amt', 'ret_profit_amt'] %}
{% set others = declared('sales').measures | reject('in', split + ['sls_tax_amt', 'ret_tax_amt']) | list %}

with profit as (
    select
        {{ first_sent('sales', 'sls_profit_amt_lcl') }} as sls_since,
        {{ first_sent('sales', 'ret_profit_amt_lcl') }} as ret_since
),

totals as (
    select
        item_wid,
        location_wid,
        wk_end_dt,
        {% for side, prefix in sides.items() %}
            {% for kind, code in kinds.items() %}
                {{ named_sums(
                    side ~ '_' ~ kind,
                    {'units': prefix ~ '_qty', 'retail': prefix ~ '_amt', 'profit': prefix ~ '_profit_amt'},
                    "rtl_type_code = '" ~ code ~ "'"
                ) }},
            {% endfor %}
        {% endfor %}
        {{ each('cast(sum(#) as decimal(18, 4)) as #', others) }}
    from {{ weeks_to_export(this.identifier, ref('w_rtl_sls_trx_it_lc_dy_f'), ref('w_rtl_sls_it_lc_wk_a')) }} as weeks
    group by item_wid, location_wid, wk_end_dt
)

select
    items.item,
    locations.org_num as location,
    totals.wk_end_dt as eow_date,
    {% for side, prefix in sides.items() %}
        {% for kind in kinds %}
            {% set cell = side ~ '_' ~ kind %}
            {{ cell }}_units,
            {{ cell }}_retail,
            case
                when
                    totals.wk_end_dt >= profit.{{ prefix }}_since
                    or {{ cell }}_profit <> 0
                    or ({{ cell }}_retail = 0 and profit.sls_since is not null)
                    then {{ cell }}_retail - {{ cell }}_profit
            end as {{ cell }}_cost,
        {% endfor %}
    {% endfor %}
    {{ each('totals.#', others) }}
from totals
inner join {{ ref('w_product_d') }} as items on totals.item_wid = items.row_wid
inner join {{ ref('w_int_org_d') }} as locations on totals.location_wid = locations.row_wid
cross join profit
