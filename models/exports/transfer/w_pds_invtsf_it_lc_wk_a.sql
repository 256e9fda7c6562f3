-- Transfers in and out, for each item, location and week that changed.
{{ config(meta={'incremental': true}) }}

select
    item,
    location,
    wk_end_dt as eow_date,
    {{ named_sums('tsf_in', {'units': 'tsf_in_qty', 'cost': 'tsf_in_cost_amt', 'retail': 'tsf_in_rtl_amt'}) }},
    {{ named_sums('tsf_out', {'units': 'tsf_out_qty', 'cost': 'tsf_out_cost_amt', 'retail': 'tsf_out_rtl_amt'}) }}
from {{ weeks_to_export(this.identifier, ref('transfer_legs'), ref('w_rtl_invtsf_it_lc_wk_a')) }} as weeks
group by item, location, wk_end_dt
