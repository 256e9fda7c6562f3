-- Tonight's sales that are held or resent, and what becomes of each one that was waiting.
{{ screen_transactions('sales', ref('w_rtl_sls_trx_it_lc_dy_fs'), stored('w_rtl_sls_trx_it_lc_dy_f')) }}
