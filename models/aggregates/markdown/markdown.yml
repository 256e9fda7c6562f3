models:
  - name: w_rtl_mkdn_it_lc_wk_a
    description: "Markdowns and markups by item, location, fiscal week and type."
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid, wk_end_dt, rtl_type_code]}}
    columns:
      - {name: batch_id, description: The batch that last wrote the row.}
      - {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - {name: wk_end_dt, description: Last day of the fiscal week.}
      - {name: rtl_type_code, description: "R regular, P promotion, C clearance."}
      - {name: mkdn_qty, description: Units marked down.}
      - {name: mkdn_amt, description: "Retail value taken off, in the primary currency."}
      - {name: mkup_qty, description: Units marked up.}
      - {name: mkup_amt, description: "Retail value added, in the primary currency."}
