-- What the as-is aggregates add tonight: the new receipts, and the earlier ones that a reclassification moves.
{{ config(database='stage', schema='si', full_refresh=false) }}

{{ as_is_changes('receipt', ref('w_rtl_invrc_it_lc_dy_f'), ref('receipt_as_is')) }}
