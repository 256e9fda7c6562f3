models:
  - name: w_rtl_invadj_it_lc_wk_a
    description: "Stock adjustments by item, location, fiscal week and type."
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid, wk_end_dt, invadj_type_code]}}
    columns:
      - {name: batch_id, description: The batch that last wrote the row.}
      - {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - {name: wk_end_dt, description: Last day of the fiscal week.}
      - {name: invadj_type_code, description: "22 shrink, 23 other, 41 count."}
      - {name: invadj_qty, description: Units written off.}
      - {name: invadj_cost_amt, description: "Stock written off, at cost, in the primary currency."}
      - {name: invadj_rtl_amt, description: "Stock written off, at retail, in the primary currency."}
