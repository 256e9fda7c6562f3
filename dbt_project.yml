name: dayclose
profile: dayclose
require-dbt-version: [">=1.11.0", "<1.12.0"]

flags:
  require_certificate_validation: true
  send_anonymous_usage_stats: false

# On Trino, this is how a later command tells whether a plain dbt that holds the lease is still alive.
query-comment: "{{ 'dayclose dbt ' ~ invocation_id if target.type == 'trino' }}"

vars:
  # Validation screens each of these, and ops.rejects collects what they set aside.
  facts:
    - sales
    - inventory
    - receipt
    - adjustment
    - transfer
    - rtv
    - markdown
    - price
    - cost
  # Validation refuses two different rows for one key of these.
  lookups: [calendar, exch_rate, supplier, promotion, attr, prod_attr, product_tl, organization_tl]
  # Each of these gets a row a night in rdx.rap_intf_run_status.
  exports:
    - w_pds_product_d
    - w_pds_organization_d
    - w_pds_calendar_d
    - w_pds_sls_it_lc_wk_a
    - w_pds_inv_it_lc_wk_a
    - w_pds_invrc_it_lc_wk_a
    - w_pds_invadj_it_lc_wk_a
    - w_pds_invtsf_it_lc_wk_a
    - w_pds_invrtv_it_lc_wk_a
    - w_pds_mkdn_it_lc_wk_a
    - w_pds_supplier_d
    - w_pds_promotion_d
    - w_pds_attr_d
    - w_pds_product_attr_d
    - w_pds_product_tl_d
    - w_pds_organization_tl_d

# `full_refresh: false` marks what cannot be derived again. The strategies are in macros/writes.
models:
  dayclose:
    +materialized: nightly
    +incremental_strategy: table
    si:
      +database: stage
      +schema: si
      +full_refresh: false
    validation:
      +database: stage
      +schema: si
      +full_refresh: false
    dimensions:
      +full_refresh: false
    aggregates:
      +incremental_strategy: add
    exports:
      +schema: rdx
      +incremental_strategy: export
      +full_refresh: false
    reports:
      +schema: rpt
      +incremental_strategy: view
    ops:
      +schema: ops
      +full_refresh: false

seeds:
  dayclose:
    # On Trino, dropping a seed would take its published snapshot along.
    +on_table_exists: replace
    rap_intf_cfg:
      +schema: rdx
    validation_rules:
      +schema: ops

snapshots:
  dayclose:
    +pre-hook: "{{ require_inputs() }}"
    +post-hook: "{{ record_snapshot() }}"

unit_tests:
  dayclose:
    +enabled: "{{ (target.type == 'duckdb') | as_bool }}"

on-run-start: "{{ before_run() }}"
on-run-end: "{{ record_failures(results) }}{{ after_run() }}"
