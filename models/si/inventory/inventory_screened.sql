-- Tonight's positions that are held or superseded, and what becomes of each one that was waiting.
{{ screen_positions('inventory', ref('w_rtl_inv_it_lc_dy_fs'), stored('w_rtl_inv_it_lc_dy_f')) }}
