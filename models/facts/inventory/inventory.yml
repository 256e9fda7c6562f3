models:
  - name: inventory_by_day
    description: >
      The ranges spread over their days, up to the business date. Filter it by day: it has a row per position per
      day.
    columns:
      - &prod_wid {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - &org_wid {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - &day_dt {name: day_dt, description: The day.}
      - &wk_end_dt {name: wk_end_dt, description: Last day of the fiscal week.}
      - {name: closes_week, description: True on the week's last loaded day.}
      - &to_dt {name: to_dt, description: Last day of the range. 2100-01-01 while it is open.}
      - &inv_soh_qty {name: inv_soh_qty, description: Units on hand.}
      - &inv_soh_cost_amt {name: inv_soh_cost_amt, description: "Stock on hand at cost, in the primary currency."}
      - &inv_soh_rtl_amt {name: inv_soh_rtl_amt, description: "Stock on hand at retail, in the primary currency."}
      - &inv_in_tran_qty {name: inv_in_tran_qty, description: Units in transit.}
      - &inv_in_tran_cost_amt {name: inv_in_tran_cost_amt, description: "Stock in transit at cost, in the primary currency."}
      - &inv_in_tran_rtl_amt {name: inv_in_tran_rtl_amt, description: "Stock in transit at retail, in the primary currency."}

  - name: inventory_totals
    description: "Control totals by day, straight from the ranges. Each night's aggregates must reconcile with them."
    data_tests:
      - aggregates_reconcile:
          name: inventory_aggregates_tie
          arguments: {subject: inventory}
    columns:
      - &batch_id {name: batch_id, description: The batch that last wrote the row.}
      - *day_dt
      - *wk_end_dt
      - *inv_soh_qty
      - *inv_soh_cost_amt
      - *inv_soh_rtl_amt
      - *inv_in_tran_qty
      - *inv_in_tran_cost_amt
      - *inv_in_tran_rtl_amt

  - name: w_rtl_inv_it_lc_dy_f
    description: >
      Stock as date ranges. A new position, a reclassification or a new rate closes the open range and opens
      another.
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid, from_dt]}}
      - accounts_for_the_file:
          name: inventory_file_reconciles
          arguments: {subject: inventory, staged: "ref('w_rtl_inv_it_lc_dy_fs')"}
      - has_the_versions_of: {arguments: {dates: [from_dt, to_dt]}}
      - has_the_rates_of:
          name: inventory_agrees_with_its_rates
          arguments: {subject: inventory, dates: [from_dt, to_dt]}
      - ranges_follow_on:
          arguments: {key: [item, org_num], from_column: from_dt, to_column: to_dt, by_member: true}
    columns: &range_columns
      - *batch_id
      - *prod_wid
      - *org_wid
      - &clearance_flg {name: clearance_flg, description: Y if the stock is on clearance.}
      - {name: doc_curr_code, description: Currency of the _lcl amounts.}
      - *inv_soh_qty
      - {name: inv_soh_cost_amt_lcl, description: "Stock on hand at cost, in doc_curr_code."}
      - {name: inv_soh_rtl_amt_lcl, description: "Stock on hand at retail, in doc_curr_code."}
      - *inv_in_tran_qty
      - {name: inv_in_tran_cost_amt_lcl, description: "Stock in transit at cost, in doc_curr_code."}
      - {name: inv_in_tran_rtl_amt_lcl, description: "Stock in transit at retail, in doc_curr_code."}
      - *inv_soh_cost_amt
      - *inv_soh_rtl_amt
      - *inv_in_tran_cost_amt
      - *inv_in_tran_rtl_amt
      - {name: sent_dt, description: Date of the source's latest word on the position.}
      - {name: from_dt, description: First day of the range.}
      - *to_dt

  - name: inventory_changes
    description: "What tonight does to the stock ranges: FACTCLOSE's have sign -1, and FACTOPEN's 1."

  - name: inventory_snapshots
    description: The stock ranges that a history's snapshots make, with what is left of the stored ones that they touch.

  - name: inventory_revalued
    description: Tonight's stock ranges when a rate is corrected or late, with the earlier ones that it values again.

  - name: inventory_open
    description: "The stock ranges that are open: today's positions."
    columns: *range_columns

  - name: inventory_closed
    description: The stock ranges that have ended.
    columns: *range_columns

  - name: w_rtl_inv_it_lc_g
    description: "Today's stock, one row per item and location."
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid]}}
    columns:
      - *batch_id
      - *prod_wid
      - *org_wid
      - *clearance_flg
      - *inv_soh_qty
      - *inv_soh_cost_amt
      - *inv_soh_rtl_amt
      - *inv_in_tran_qty
      - *inv_in_tran_cost_amt
      - *inv_in_tran_rtl_amt
