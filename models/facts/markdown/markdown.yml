models:
  - name: markdown_totals
    description: "Control totals by day, straight from the base fact. Each night's aggregates must reconcile with them."
    data_tests:
      - one_row_per: {arguments: {key: [day_dt, wk_end_dt]}}
      - aggregates_reconcile:
          name: markdown_aggregates_tie
          arguments: {subject: markdown}
    columns:
      - &batch_id {name: batch_id, description: The batch that last wrote the row.}
      - &day_dt {name: day_dt, description: The day.}
      - &mkdn_qty {name: mkdn_qty, description: Units marked down.}
      - &mkdn_amt {name: mkdn_amt, description: "Retail value taken off, in the primary currency."}
      - &mkup_qty {name: mkup_qty, description: Units marked up.}
      - &mkup_amt {name: mkup_amt, description: "Retail value added, in the primary currency."}
      - {name: wk_end_dt, description: Last day of the fiscal week.}

  - name: w_rtl_mkdn_it_lc_dy_f
    description: "Markdowns and markups, one row each, under the versions of their own day and in both currencies."
    data_tests:
      - accounts_for_the_file:
          name: markdown_file_reconciles
          arguments: {subject: markdown, staged: "ref('w_rtl_mkdn_it_lc_dy_fs')"}
      - has_the_versions_of: {arguments: {dates: [day_dt]}}
      - has_the_rates_of:
          name: markdown_agrees_with_its_rates
          arguments: {subject: markdown, dates: [day_dt]}
    columns:
      - *batch_id
      - {name: prod_wid, description: "Item version: row_wid of w_product_d."}
      - {name: org_wid, description: "Location version: row_wid of w_int_org_d."}
      - *day_dt
      - {name: doc_curr_code, description: Currency of the _lcl amounts.}
      - {name: rtl_type_code, description: "R regular, P promotion, C clearance."}
      - {name: doc_num, description: "Document number, by which a resend is known."}
      - *mkdn_qty
      - {name: mkdn_amt_lcl, description: "Retail value taken off, in doc_curr_code."}
      - *mkup_qty
      - {name: mkup_amt_lcl, description: "Retail value added, in doc_curr_code."}
      - *mkdn_amt
      - *mkup_amt
      - {name: loc_curr_code, description: The primary currency.}
      - {name: posted_dt, description: Business date of the night that loaded the row.}
      - {name: default_curr_flg, description: Y if the row named no currency and took its location's.}
      - {name: reversal_flg, description: Y on a row that takes back a replaced one.}
      - {name: document_hash, description: "Hash of the document number, for finding resends."}
