-- What tonight does to the price ranges: FACTCLOSE's have sign -1, and FACTOPEN's 1.
{{ config(database='stage', schema='si', full_refresh=false) }}

{{ position_changes('price', ref('w_rtl_price_it_lc_dy_fs'), ref('price_screened'), stored('dw', 'price_open')) }}
