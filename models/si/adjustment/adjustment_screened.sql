-- Tonight's stock adjustments that are set aside, and what becomes of each one that was waiting.
{{ screen_transactions(
    'adjustment', ref('w_rtl_invadj_it_lc_dy_fs'), stored('dw', 'w_rtl_invadj_it_lc_dy_f'), stored('ops', 'adjustment_totals')
) }}
