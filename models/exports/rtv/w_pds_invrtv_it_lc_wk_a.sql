-- Returns to vendors, for each item, location and week that changed.
{{ config(meta={'incremental': true}) }}

select
    item,
    location,
    wk_end_dt as eow_date,
    {{ named_sums('rtv', {'units': 'rtv_qty', 'cost': 'rtv_cost_amt', 'retail': 'rtv_rtl_amt'}) }}
from {{ weeks_to_export(this.identifier, ref('w_rtl_invrtv_it_lc_dy_f'), ref('w_rtl_invrtv_it_lc_wk_a')) }} as weeks
group by item, location, wk_end_dt
