-- Tonight's returns to vendors that are set aside, and what becomes of each one that was waiting.
{{ screen_transactions(
    'rtv', ref('w_rtl_invrtv_it_lc_dy_fs'), stored('dw', 'w_rtl_invrtv_it_lc_dy_f'), stored('ops', 'rtv_totals')
) }}
