-- Tonight's receipts of stock that are set aside, and what becomes of each one that was waiting.
{{ screen_transactions(
    'receipt', ref('w_rtl_invrc_it_lc_dy_fs'), stored('dw', 'w_rtl_invrc_it_lc_dy_f'), stored('ops', 'receipt_totals')
) }}
