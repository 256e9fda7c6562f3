models:
  - name: rtv_totals
    description: "Control totals by day, straight from the base fact. Each night's aggregates must reconcile with them."
    data_tests:
      - one_row_per: {arguments: {key: [day_dt, wk_end_dt]}}
      - aggregates_reconcile:
          name: rtv_aggregates_tie
          arguments: {subject: rtv}
    columns:
      - &batch_id {name: batch_id, description: The batch that last wrote the row.}
      - &day_dt {name: day_dt, description: The day.}
      - &rtv_qty {name: rtv_qty, description: Units returned to the vendor.}
      - &rtv_cost_amt {name: rtv_cost_amt, description: "Stock returned to the vendor, at cost, in the primary currency."}
      - &rtv_rtl_amt {name: rtv_rtl_amt, description: "Stock returned to the vendor, at retail, in the primary currency."}
      - {name: wk_end_dt, description: Last day of the fiscal week.}

  - name: w_rtl_invrtv_it_lc_dy_f
    description: "Returns to vendors, one row each, under the versions of their own day and in both currencies."
    data_tests:
      - accounts_for_the_file:
          name: rtv_file_reconciles
          arguments: {subject: rtv, staged: "ref('w_rtl_invrtv_it_lc_dy_fs')"}
      - has_the_versions_of: {arguments: {dates: [day_dt]}}
      - has_the_rates_of:
          name: rtv_agrees_with_its_rates
          arguments: {subject: rtv, dates: [day_dt]}
    columns:
      - *batch_id
      - {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - *day_dt
      - {name: doc_curr_code, description: Currency of the _lcl amounts.}
      - {name: supplier_num, description: Supplier number.}
      - {name: reason_code, description: The source's reason code.}
      - {name: doc_num, description: "Document number, by which a resend is known."}
      - *rtv_qty
      - {name: rtv_cost_amt_lcl, description: "Stock returned to the vendor, at cost, in doc_curr_code."}
      - {name: rtv_rtl_amt_lcl, description: "Stock returned to the vendor, at retail, in doc_curr_code."}
      - *rtv_cost_amt
      - *rtv_rtl_amt
      - {name: loc_curr_code, description: The primary currency.}
      - {name: posted_dt, description: Business date of the night that loaded the row.}
      - {name: default_curr_flg, description: Y if the row named no currency and took its location's.}
      - {name: reversal_flg, description: Y on a row that takes back a replaced one.}
      - {name: document_hash, description: "Hash of the document number, for finding resends."}
