-- Tonight's markdowns and markups that are set aside, and what becomes of each one that was waiting.
{{ screen_transactions(
    'markdown', ref('w_rtl_mkdn_it_lc_dy_fs'), stored('dw', 'w_rtl_mkdn_it_lc_dy_f'), stored('ops', 'markdown_totals')
) }}
