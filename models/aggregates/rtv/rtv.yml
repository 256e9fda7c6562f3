models:
  - name: w_rtl_invrtv_it_lc_wk_a
    description: "Returns to vendors by item, location and fiscal week."
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid, wk_end_dt]}}
    columns:
      - {name: batch_id, description: The batch that last wrote the row.}
      - {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - {name: wk_end_dt, description: Last day of the fiscal week.}
      - {name: rtv_qty, description: Units returned to the vendor.}
      - {name: rtv_cost_amt, description: "Stock returned to the vendor, at cost, in the primary currency."}
      - {name: rtv_rtl_amt, description: "Stock returned to the vendor, at retail, in the primary currency."}
