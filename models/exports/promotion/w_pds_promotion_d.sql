-- Promotions, all of them.
select {{ each('#', declared('promotion').columns) }}
from {{ ref('w_rtl_promo_d') }}
