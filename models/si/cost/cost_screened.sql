-- Tonight's costs that are set aside, and what becomes of each one that was waiting.
{{ screen_positions('cost', ref('w_rtl_cost_it_lc_dy_fs'), stored('w_rtl_cost_it_lc_dy_f')) }}
