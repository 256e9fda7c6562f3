-- Each item's value of an attribute, as last sent.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
{{ sent_or_stored('prod_attr', source('stg', 'w_rtl_prod_attr_dts'), stored('w_rtl_prod_attr_d')) }}
