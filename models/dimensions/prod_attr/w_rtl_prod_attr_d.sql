-- Each item's value of an attribute, as last sent.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
with latest as (
    {{ sent_or_stored('prod_attr', source('stg', 'w_rtl_prod_attr_dts'), none if rebuilding() else this) }}
)

select {{ declared('prod_attr').columns | join(', ') }}
from latest
