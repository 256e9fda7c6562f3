-- The values that each attribute can have, as last sent.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
{{ sent_or_stored('attr', source('stg', 'w_rtl_attr_dts'), stored('w_rtl_attr_d')) }}
