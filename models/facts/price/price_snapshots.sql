-- The price ranges that a history's snapshots make, with what is left of the stored ones that they touch.
{{ config(database='stage', schema='si', full_refresh=false, tags=['history']) }}

{{ position_snapshots(
    'price',
    ref('w_rtl_price_it_lc_dy_fs'),
    ref('price_screened'),
    stored('dw', 'price_open'),
    stored('dw', 'price_closed'),
) }}
