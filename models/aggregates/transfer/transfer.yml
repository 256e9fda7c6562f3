models:
  - name: w_rtl_invtsf_it_lc_wk_a
    description: "Transfers in and out by item, location, fiscal week and type."
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid, wk_end_dt, tsf_type_id]}}
    columns:
      - {name: batch_id, description: The batch that last wrote the row.}
      - {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - {name: wk_end_dt, description: Last day of the fiscal week.}
      - {name: tsf_type_id, description: "N normal, B book, I intercompany."}
      - {name: tsf_in_qty, description: Transfers in in units.}
      - {name: tsf_in_cost_amt, description: Transfers in at cost.}
      - {name: tsf_in_rtl_amt, description: Transfers in at retail.}
      - {name: tsf_out_qty, description: Transfers out in units.}
      - {name: tsf_out_cost_amt, description: Transfers out at cost.}
      - {name: tsf_out_rtl_amt, description: Transfers out at retail.}
