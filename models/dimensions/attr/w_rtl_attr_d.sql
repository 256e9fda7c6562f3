-- The values that each attribute can have, as last sent.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
with latest as (
    {{ sent_or_stored('attr', source('stg', 'w_rtl_attr_dts'), none if rebuilding() else this) }}
)

select {{ declared('attr').columns | join(', ') }}
from latest
