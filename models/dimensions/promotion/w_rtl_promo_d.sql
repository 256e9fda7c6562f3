-- Promotions, as last sent.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
{{ sent_or_stored('promotion', source('stg', 'w_rtl_promo_dts'), stored('w_rtl_promo_d')) }}
