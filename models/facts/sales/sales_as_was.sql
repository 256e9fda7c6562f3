-- Sales lines with their week, and their subclass on the day of sale.
{{ config(incremental_strategy='view') }}

{{ with_subclass_and_week('sales', ref('w_rtl_sls_trx_it_lc_dy_f'), ['rtl_type_code']) }}
