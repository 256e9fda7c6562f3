-- Suppliers, as last sent.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
with latest as (
    {{ sent_or_stored('supplier', source('stg', 'w_supplier_dts'), none if rebuilding() else this) }}
)

select {{ declared('supplier').columns | join(', ') }}
from latest
