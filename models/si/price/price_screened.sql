-- Tonight's prices that are set aside, and what becomes of each one that was waiting.
{{ screen_positions('price', ref('w_rtl_price_it_lc_dy_fs'), stored('w_rtl_price_it_lc_dy_f')) }}
