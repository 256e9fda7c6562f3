sources:
  - name: stg
    database: stage
    tables:
      - name: w_rtl_invrc_it_lc_dy_fts
        description: Receipts of stock.
        config:
          meta:
            interface: RECEIPT
            dat: W_RTL_INVRC_IT_LC_DY_FS
            kind: transactions
            document: doc_num
            required: [item, org_num, day_dt, invrc_qty]
            codes: {invrc_type_code: ["20", 44~A, 44~T]}
        columns:
          - {name: item, data_type: varchar, description: Item number.}
          - {name: org_num, data_type: varchar, description: Location number.}
          - {name: day_dt, data_type: date, description: Day on which it happened.}
          - {name: invrc_type_code, data_type: varchar, description: "20 order, 44~A allocation, 44~T transfer."}
          - {name: invrc_qty, data_type: "decimal(18,4)", description: Units received.}
          - {name: invrc_cost_amt_lcl, data_type: "decimal(18,4)", description: "Stock received, at cost."}
          - {name: invrc_rtl_amt_lcl, data_type: "decimal(18,4)", description: "Stock received, at retail."}
          - {name: doc_num, data_type: varchar, description: "Document number, by which a resend is known."}
          - {name: doc_curr_code, data_type: varchar, description: Currency of the amounts. Empty means the location's.}
          - {name: loc_curr_code, data_type: varchar, description: The primary currency. It must match if it is sent.}
