-- Tonight's prices that are set aside, and what becomes of each one that was waiting.
{% if backfill_span() %}
    {{ screen_snapshots('price', ref('w_rtl_price_it_lc_dy_fs')) }}
{% else %}
    {{ screen_positions('price', ref('w_rtl_price_it_lc_dy_fs'), stored('dw', 'price_open')) }}
{% endif %}
