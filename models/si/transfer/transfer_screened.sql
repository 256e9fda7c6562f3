-- Tonight's transfers between locations that are set aside, and what becomes of each one that was waiting.
{{ screen_transactions(
    'transfer', ref('w_rtl_invtsf_it_lc_dy_fs'), stored('dw', 'w_rtl_invtsf_it_lc_dy_f'), stored('ops', 'transfer_totals')
) }}
