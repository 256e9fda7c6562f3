models:
  - name: w_rtl_cost_it_lc_dy_f
    description: >
      Costs as date ranges. A new cost, a reclassification or a new rate closes the open range and opens another.
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid, supplier_num, from_dt]}}
      - accounts_for_the_file:
          name: cost_file_reconciles
          arguments: {subject: cost, staged: "ref('w_rtl_cost_it_lc_dy_fs')"}
      - has_the_versions_of: {arguments: {dates: [from_dt, to_dt]}}
      - has_the_rates_of:
          name: cost_agrees_with_its_rates
          arguments: {subject: cost, dates: [from_dt, to_dt]}
      - ranges_follow_on:
          arguments: {key: [item, org_num, supplier_num], from_column: from_dt, to_column: to_dt, by_member: true}
    columns: &range_columns
      - &batch_id {name: batch_id, description: The batch that last wrote the row.}
      - &prod_wid {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - &org_wid {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - &supplier_num {name: supplier_num, description: Supplier number.}
      - &doc_curr_code {name: doc_curr_code, description: Currency of the _lcl amounts.}
      - &base_cost_amt_lcl {name: base_cost_amt_lcl, description: "Cost of one unit before deals, in doc_curr_code."}
      - &net_cost_amt_lcl {name: net_cost_amt_lcl, description: "Cost of one unit after deals, in doc_curr_code."}
      - &base_cost_amt {name: base_cost_amt, description: "Cost of one unit before deals, in the primary currency."}
      - &net_cost_amt {name: net_cost_amt, description: "Cost of one unit after deals, in the primary currency."}
      - {name: sent_dt, description: Date of the source's latest word on the position.}
      - {name: from_dt, description: First day of the range.}
      - {name: to_dt, description: Last day of the range. 2100-01-01 while it is open.}

  - name: cost_changes
    description: "What tonight does to the cost ranges: FACTCLOSE's have sign -1, and FACTOPEN's 1."

  - name: cost_snapshots
    description: The cost ranges that a history's snapshots make, with what is left of the stored ones that they touch.

  - name: cost_revalued
    description: Tonight's cost ranges when a rate is corrected or late, with the earlier ones that it values again.

  - name: cost_open
    description: "The cost ranges that are open: today's positions."
    columns: *range_columns

  - name: cost_closed
    description: The cost ranges that have ended.
    columns: *range_columns

  - name: w_rtl_cost_it_lc_g
    description: "Today's costs, one row per item, location and supplier. They are never summed."
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid, supplier_num]}}
    columns:
      - *batch_id
      - *prod_wid
      - *org_wid
      - *supplier_num
      - *doc_curr_code
      - *base_cost_amt_lcl
      - *base_cost_amt
      - *net_cost_amt_lcl
      - *net_cost_amt
