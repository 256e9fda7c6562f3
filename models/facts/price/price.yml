models:
  - name: w_rtl_price_it_lc_dy_f
    description: >
      Prices as date ranges. A new price, a reclassification or a new rate closes the open range and opens another.
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid, from_dt]}}
      - accounts_for_the_file:
          name: price_file_reconciles
          arguments: {subject: price, staged: "ref('w_rtl_price_it_lc_dy_fs')"}
      - has_the_versions_of: {arguments: {dates: [from_dt, to_dt]}}
      - has_the_rates_of:
          name: price_agrees_with_its_rates
          arguments: {subject: price, dates: [from_dt, to_dt]}
      - ranges_follow_on:
          arguments: {key: [item, org_num], from_column: from_dt, to_column: to_dt, by_member: true}
    columns: &range_columns
      - &batch_id {name: batch_id, description: The batch that last wrote the row.}
      - &prod_wid {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - &org_wid {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - &price_change_tran_type {name: price_change_tran_type, description: The source's code for the kind of price change.}
      - &doc_curr_code {name: doc_curr_code, description: Currency of the _lcl amounts.}
      - &standard_unit_rtl_amt_lcl {name: standard_unit_rtl_amt_lcl, description: "Regular price of one unit, in doc_curr_code."}
      - &selling_unit_rtl_amt_lcl {name: selling_unit_rtl_amt_lcl, description: "Price at which one unit sells, in doc_curr_code."}
      - &standard_unit_rtl_amt {name: standard_unit_rtl_amt, description: "Regular price of one unit, in the primary currency."}
      - &selling_unit_rtl_amt {name: selling_unit_rtl_amt, description: "Price at which one unit sells, in the primary currency."}
      - {name: sent_dt, description: Date of the source's latest word on the position.}
      - {name: from_dt, description: First day of the range.}
      - {name: to_dt, description: Last day of the range. 2100-01-01 while it is open.}

  - name: price_changes
    description: "What tonight does to the price ranges: FACTCLOSE's have sign -1, and FACTOPEN's 1."

  - name: price_snapshots
    description: The price ranges that a history's snapshots make, with what is left of the stored ones that they touch.

  - name: price_revalued
    description: Tonight's price ranges when a rate is corrected or late, with the earlier ones that it values again.

  - name: price_open
    description: "The price ranges that are open: today's positions."
    columns: *range_columns

  - name: price_closed
    description: The price ranges that have ended.
    columns: *range_columns

  - name: w_rtl_price_it_lc_g
    description: "Today's prices, one row per item and location. They are never summed."
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid]}}
    columns:
      - *batch_id
      - *prod_wid
      - *org_wid
      - *price_change_tran_type
      - *doc_curr_code
      - *standard_unit_rtl_amt_lcl
      - *standard_unit_rtl_amt
      - *selling_unit_rtl_amt_lcl
      - *selling_unit_rtl_amt
