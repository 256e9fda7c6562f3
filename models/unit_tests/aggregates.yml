unit_tests:
  - name: a_weeks_stock_is_that_of_its_last_loaded_day
    model: w_rtl_inv_sc_lc_wk_a
    overrides:
      macros:
        rebuilding: true
        tonight: {date: "date '2024-01-28'", stored: {}}
        declared: {measures: [inv_soh_qty]}
    given:
      - input: ref('w_mcal_day_d')
        rows:
          - {day_dt: 2024-01-26, wk_end_dt: 2024-01-27}
          - {day_dt: 2024-01-27, wk_end_dt: 2024-01-27}
          - {day_dt: 2024-01-28, wk_end_dt: 2024-02-03}
      - input: ref('w_rtl_inv_sc_lc_dy_a')
        rows:
          - {day_dt: 2024-01-26, inv_soh_qty: 1}
          - {day_dt: 2024-01-27, inv_soh_qty: 2}
          - {day_dt: 2024-01-28, inv_soh_qty: 4}
    expect:
      rows:
        - {wk_end_dt: 2024-01-27, inv_soh_qty: 2}
        - {wk_end_dt: 2024-02-03, inv_soh_qty: 4}

  - name: as_is_sales_follow_the_member_not_the_version
    model: sales_as_is
    overrides:
      macros:
        declared: {measures: [sls_amt]}
    given:
      - input: ref('w_product_d')
        rows:
          - {row_wid: 1, scd1_wid: 1, subclass_wid: 10, current_flg: "N"}
          - {row_wid: 2, scd1_wid: 1, subclass_wid: 20, current_flg: "Y"}
      - input: ref('w_int_org_d')
        rows:
          - {row_wid: 5, scd1_wid: 5, current_flg: "N"}
          - {row_wid: 6, scd1_wid: 5, current_flg: "Y"}
      - input: ref('sales_as_was')
        rows: [{prod_wid: 1, org_wid: 5, sls_amt: 3}, {prod_wid: 2, org_wid: 6, sls_amt: 4}]
    expect:
      rows: [{subclass_wid: 20, org_wid: 6, sls_amt: 3}, {subclass_wid: 20, org_wid: 6, sls_amt: 4}]

  - name: a_basket_counts_once_and_only_while_a_line_of_it_stands
    model: w_rtl_sls_lc_dy_a
    overrides:
      macros:
        rebuilding: false
        tonight: {batch_id: 2, previous_date: "date '2024-03-05'", hashes_agree: true, stored: {}}
        declared: {measures: [sls_amt]}
    given:
      - input: ref('w_rtl_sls_trx_it_lc_dy_f')
        rows:
          # Two lines of a new basket.
          - &line {org_wid: 1, batch_id: 2, sls_trx_id: T1, document_hash: 1, day_dt: 2024-03-05, reversal_flg: "N"}
          - *line
          # A late line of a known basket.
          - {<<: *line, org_wid: 2, batch_id: 1}
          - {<<: *line, org_wid: 2}
          # A basket's only line is reversed.
          - {<<: *line, org_wid: 3, batch_id: 1}
          - {<<: *line, org_wid: 3, reversal_flg: "Y"}
          # One of a basket's two lines is reversed.
          - {<<: *line, org_wid: 4, batch_id: 1}
          - {<<: *line, org_wid: 4, batch_id: 1}
          - {<<: *line, org_wid: 4, reversal_flg: "Y"}
      - input: ref('sales_as_was_changes')
        format: sql
        rows: |
          select *, date '2024-03-05' as day_dt
          from (values (1, 20), (2, 10), (3, -10), (4, -10)) as changes (org_wid, sls_amt)
      - {input: ref('sales_as_was'), format: sql, rows: select 1 as unread}
    # These are added to the stored totals.
    expect:
      rows:
        - {org_wid: 1, sls_amt: 20, basket_count: 1}
        - {org_wid: 2, sls_amt: 10, basket_count: 0}
        - {org_wid: 3, sls_amt: -10, basket_count: -1}
        - {org_wid: 4, sls_amt: -10, basket_count: 0}
