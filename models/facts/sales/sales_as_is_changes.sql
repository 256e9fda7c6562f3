-- What the as-is aggregates add tonight: the new sales, and the earlier ones that a reclassification moves.
{{ config(database='stage', schema='si', full_refresh=false) }}

{{ as_is_changes('sales', ref('w_rtl_sls_trx_it_lc_dy_f'), ref('sales_as_is')) }}
