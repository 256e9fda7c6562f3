models:
  - name: w_rtl_invrc_it_lc_wk_a
    description: "Receipts of stock by item, location, fiscal week and type."
    data_tests:
      - one_row_per: {arguments: {key: [prod_wid, org_wid, wk_end_dt, invrc_type_code]}}
    columns:
      - &batch_id {name: batch_id, description: The batch that last wrote the row.}
      - {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - &org_wid {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - &wk_end_dt {name: wk_end_dt, description: Last day of the fiscal week.}
      - {name: invrc_type_code, description: "20 order, 44~A allocation, 44~T transfer."}
      - &invrc_qty {name: invrc_qty, description: Units received.}
      - &invrc_cost_amt {name: invrc_cost_amt, description: "Stock received, at cost, in the primary currency."}
      - &invrc_rtl_amt {name: invrc_rtl_amt, description: "Stock received, at retail, in the primary currency."}

  - name: w_rtl_invrc_sc_lc_wk_a
    description: "Receipts by subclass, location and fiscal week, under the hierarchy of the day of receipt."
    data_tests:
      - one_row_per: {arguments: {key: [prod_dh_wid, org_wid, wk_end_dt]}}
    columns:
      - *batch_id
      - &prod_dh_wid {name: prod_dh_wid, description: "Node version: row_wid of w_prod_cat_dh."}
      - *org_wid
      - *wk_end_dt
      - *invrc_qty
      - *invrc_cost_amt
      - *invrc_rtl_amt

  - name: w_rtl_invrc_sc_lc_wk_cur_a
    description: "Receipts by subclass, location and fiscal week, all under today's hierarchy."
    data_tests:
      - one_row_per: {arguments: {key: [prod_dh_wid, org_wid, wk_end_dt]}}
    columns:
      - *batch_id
      - *prod_dh_wid
      - *org_wid
      - *wk_end_dt
      - *invrc_qty
      - *invrc_cost_amt
      - *invrc_rtl_amt
