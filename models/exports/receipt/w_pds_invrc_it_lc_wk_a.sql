-- Receipts from orders, allocations and transfers, for each item, location and week that changed.
{{ config(meta={'incremental': true}) }}

{% set values = {'units': 'invrc_qty', 'cost': 'invrc_cost_amt', 'retail': 'invrc_rtl_amt'} %}

select
    item,
    location,
    wk_end_dt as eow_date,
    {{ named_sums('receipts_po', values, "invrc_type_code = '20'") }},
    {{ named_sums('receipts_alloc', values, "invrc_type_code = '44~A'") }},
    {{ named_sums('receipts_tsf', values, "invrc_type_code = '44~T'") }}
from {{ weeks_to_export(this.identifier, ref('w_rtl_invrc_it_lc_dy_f'), ref('w_rtl_invrc_it_lc_wk_a')) }} as weeks
group by item, location, wk_end_dt
