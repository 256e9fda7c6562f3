-- Suppliers, as last sent.
-- depends_on: {{ ref('w_rtl_curr_mcal_g') }}
{{ sent_or_stored('supplier', source('stg', 'w_supplier_dts'), stored('w_supplier_d')) }}
