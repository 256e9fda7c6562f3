-- Promotions, all of them.
select {{ declared('promotion').columns | join(', ') }}
from {{ ref('w_rtl_promo_d') }}
