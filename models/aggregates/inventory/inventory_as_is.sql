-- Each week's closing stock under today's subclass and location version.
{{ config(incremental_strategy='view') }}

{{ under_todays_hierarchy('inventory', ref('w_rtl_inv_it_lc_wk_a'), ['wk_end_dt']) }}
