models:
  - name: adjustment_totals
    description: "Control totals by day, straight from the base fact. Each night's aggregates must reconcile with them."
    data_tests:
      - one_row_per: {arguments: {key: [day_dt, wk_end_dt]}}
      - aggregates_reconcile:
          name: adjustment_aggregates_tie
          arguments: {subject: adjustment}
    columns:
      - &batch_id {name: batch_id, description: The batch that last wrote the row.}
      - &day_dt {name: day_dt, description: The day.}
      - &invadj_qty {name: invadj_qty, description: Units written off.}
      - &invadj_cost_amt {name: invadj_cost_amt, description: "Stock written off, at cost, in the primary currency."}
      - &invadj_rtl_amt {name: invadj_rtl_amt, description: "Stock written off, at retail, in the primary currency."}
      - {name: wk_end_dt, description: Last day of the fiscal week.}

  - name: w_rtl_invadj_it_lc_dy_f
    description: "Stock adjustments, one row each, under the versions of their own day and in both currencies."
    data_tests:
      - accounts_for_the_file:
          name: adjustment_file_reconciles
          arguments: {subject: adjustment, staged: "ref('w_rtl_invadj_it_lc_dy_fs')"}
      - has_the_versions_of: {arguments: {dates: [day_dt]}}
      - has_the_rates_of:
          name: adjustment_agrees_with_its_rates
          arguments: {subject: adjustment, dates: [day_dt]}
    columns:
      - *batch_id
      - {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - *day_dt
      - {name: doc_curr_code, description: Currency of the _lcl amounts.}
      - {name: invadj_type_code, description: "22 shrink, 23 other, 41 count."}
      - {name: reason_code, description: The source's reason code.}
      - {name: doc_num, description: "Document number, by which a resend is known."}
      - *invadj_qty
      - {name: invadj_cost_amt_lcl, description: "Stock written off, at cost, in doc_curr_code."}
      - {name: invadj_rtl_amt_lcl, description: "Stock written off, at retail, in doc_curr_code."}
      - *invadj_cost_amt
      - *invadj_rtl_amt
      - {name: loc_curr_code, description: The primary currency.}
      - {name: posted_dt, description: Business date of the night that loaded the row.}
      - {name: default_curr_flg, description: Y if the row named no currency and took its location's.}
      - {name: reversal_flg, description: Y on a row that takes back a replaced one.}
      - {name: document_hash, description: "Hash of the document number, for finding resends."}
