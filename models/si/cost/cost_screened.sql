-- Tonight's costs that are set aside, and what becomes of each one that was waiting.
{% if backfill_span() %}
    {{ screen_snapshots('cost', ref('w_rtl_cost_it_lc_dy_fs')) }}
{% else %}
    {{ screen_positions('cost', ref('w_rtl_cost_it_lc_dy_fs'), stored('dw', 'cost_open')) }}
{% endif %}
