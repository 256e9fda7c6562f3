-- Markdowns and markups by retail type, for each item, location and week that changed.
{{ config(meta={'incremental': true}) }}

select
    item,
    location,
    wk_end_dt as eow_date,
    {{ named_sums('markdown_reg', {'units': 'mkdn_qty', 'retail': 'mkdn_amt'}, "rtl_type_code = 'R'") }},
    {{ named_sums('markdown_pro', {'units': 'mkdn_qty', 'retail': 'mkdn_amt'}, "rtl_type_code = 'P'") }},
    {{ named_sums('markdown_clr', {'units': 'mkdn_qty', 'retail': 'mkdn_amt'}, "rtl_type_code = 'C'") }},
    {{ named_sums('markup_reg', {'units': 'mkup_qty', 'retail': 'mkup_amt'}, "rtl_type_code = 'R'") }},
    {{ named_sums('markup_pro', {'units': 'mkup_qty', 'retail': 'mkup_amt'}, "rtl_type_code = 'P'") }},
    {{ named_sums('markup_clr', {'units': 'mkup_qty', 'retail': 'mkup_amt'}, "rtl_type_code = 'C'") }}
from {{ weeks_to_export(this.identifier, ref('w_rtl_mkdn_it_lc_dy_f'), ref('w_rtl_mkdn_it_lc_wk_a')) }} as weeks
group by item, location, wk_end_dt
