sources:
  - name: stg
    database: stage
    tables:
      - name: w_rtl_invadj_it_lc_dy_fts
        description: Stock adjustments.
        config:
          meta:
            interface: ADJUSTMENT
            dat: W_RTL_INVADJ_IT_LC_DY_FS
            kind: transactions
            document: doc_num
            required: [item, org_num, day_dt, invadj_type_code, invadj_qty]
            codes: {invadj_type_code: ["22", "23", "41"]}
        columns:
          - {name: item, data_type: varchar, description: Item number.}
          - {name: org_num, data_type: varchar, description: Location number.}
          - {name: day_dt, data_type: date, description: Day on which it happened.}
          - {name: invadj_type_code, data_type: varchar, description: "22 shrink, 23 other, 41 count."}
          - {name: reason_code, data_type: varchar, description: The source's reason code.}
          - {name: invadj_qty, data_type: "decimal(18,4)", description: Units written off.}
          - {name: invadj_cost_amt_lcl, data_type: "decimal(18,4)", description: "Stock written off, at cost."}
          - {name: invadj_rtl_amt_lcl, data_type: "decimal(18,4)", description: "Stock written off, at retail."}
          - {name: doc_num, data_type: varchar, description: "Document number, by which a resend is known."}
          - {name: doc_curr_code, data_type: varchar, description: Currency of the amounts. Empty means the location's.}
          - {name: loc_curr_code, data_type: varchar, description: The primary currency. It must match if it is sent.}
