-- Shrink and other adjustments, for each item, location and week that changed. Counts are left out.
{{ config(meta={'incremental': true}) }}

{% set values = {'units': 'invadj_qty', 'cost': 'invadj_cost_amt', 'retail': 'invadj_rtl_amt'} %}

select
    item,
    location,
    wk_end_dt as eow_date,
    {{ named_sums('shrink', values, "invadj_type_code = '22'") }},
    {{ named_sums('non_shrink', values, "invadj_type_code = '23'") }}
from {{ weeks_to_export(this.identifier, ref('w_rtl_invadj_it_lc_dy_f'), ref('w_rtl_invadj_it_lc_wk_a')) }} as weeks
where invadj_type_code <> '41'
group by item, location, wk_end_dt
