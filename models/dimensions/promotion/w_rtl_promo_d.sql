-- Promotions, as last sent.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
with latest as (
    {{ sent_or_stored('promotion', source('stg', 'w_rtl_promo_dts'), none if rebuilding() else this) }}
)

select {{ declared('promotion').columns | join(', ') }}
from latest
