models:
  - name: receipt_as_is
    description: Receipts under today's subclass and location version.
    columns:
      - &subclass_wid {name: subclass_wid, description: row_wid of the subclass's version.}
      - &org_wid {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - &batch_id {name: batch_id, description: The batch that last wrote the row.}
      - &day_dt {name: day_dt, description: The day.}
      - &wk_end_dt {name: wk_end_dt, description: Last day of the fiscal week.}
      - &invrc_qty {name: invrc_qty, description: Units received.}
      - &invrc_cost_amt {name: invrc_cost_amt, description: "Stock received, at cost, in the primary currency."}
      - &invrc_rtl_amt {name: invrc_rtl_amt, description: "Stock received, at retail, in the primary currency."}

  - name: receipt_as_is_changes
    description: >
      What the as-is aggregates add tonight: the new receipts, and the earlier ones that a reclassification moves.

  - name: receipt_as_was
    description: "Receipts with their week, and their subclass on the day of receipt."
    columns:
      - *batch_id
      - &prod_wid {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - *subclass_wid
      - *org_wid
      - *day_dt
      - *wk_end_dt
      - *invrc_qty
      - *invrc_cost_amt
      - *invrc_rtl_amt

  - name: receipt_totals
    description: "Control totals by day, straight from the base fact. Each night's aggregates must reconcile with them."
    data_tests:
      - one_row_per: {arguments: {key: [day_dt, wk_end_dt]}}
      - aggregates_reconcile:
          name: receipt_aggregates_tie
          arguments: {subject: receipt}
    columns:
      - *batch_id
      - *day_dt
      - *invrc_qty
      - *invrc_cost_amt
      - *invrc_rtl_amt
      - *wk_end_dt

  - name: w_rtl_invrc_it_lc_dy_f
    description: "Receipts of stock, one row each, under the versions of their own day and in both currencies."
    data_tests:
      - accounts_for_the_file:
          name: receipt_file_reconciles
          arguments: {subject: receipt, staged: "ref('w_rtl_invrc_it_lc_dy_fs')"}
      - has_the_versions_of: {arguments: {dates: [day_dt]}}
      - has_the_rates_of:
          name: receipt_agrees_with_its_rates
          arguments: {subject: receipt, dates: [day_dt]}
    columns:
      - *batch_id
      - *prod_wid
      - *org_wid
      - *day_dt
      - {name: doc_curr_code, description: Currency of the _lcl amounts.}
      - {name: invrc_type_code, description: "20 order, 44~A allocation, 44~T transfer."}
      - {name: doc_num, description: "Document number, by which a resend is known."}
      - *invrc_qty
      - {name: invrc_cost_amt_lcl, description: "Stock received, at cost, in doc_curr_code."}
      - {name: invrc_rtl_amt_lcl, description: "Stock received, at retail, in doc_curr_code."}
      - *invrc_cost_amt
      - *invrc_rtl_amt
      - {name: loc_curr_code, description: The primary currency.}
      - {name: posted_dt, description: Business date of the night that loaded the row.}
      - {name: default_curr_flg, description: Y if the row named no currency and took its location's.}
      - {name: reversal_flg, description: Y on a row that takes back a replaced one.}
      - {name: document_hash, description: "Hash of the document number, for finding resends."}
