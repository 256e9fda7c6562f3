sources:
  - name: stg
    database: stage
    tables:
      - name: w_rtl_mkdn_it_lc_dy_fts
        description: Markdowns and markups.
        config:
          meta:
            interface: MARKDOWN
            dat: W_RTL_MKDN_IT_LC_DY_FS
            kind: transactions
            document: doc_num
            required: [item, org_num, day_dt]
            codes: {rtl_type_code: [R, P, C]}
        columns:
          - {name: item, data_type: varchar, description: Item number.}
          - {name: org_num, data_type: varchar, description: Location number.}
          - {name: day_dt, data_type: date, description: Day on which it happened.}
          - {name: rtl_type_code, data_type: varchar, description: "R regular, P promotion, C clearance."}
          - {name: mkdn_qty, data_type: "decimal(18,4)", description: Units marked down.}
          - {name: mkdn_amt_lcl, data_type: "decimal(18,4)", description: Retail value taken off.}
          - {name: mkup_qty, data_type: "decimal(18,4)", description: Units marked up.}
          - {name: mkup_amt_lcl, data_type: "decimal(18,4)", description: Retail value added.}
          - {name: doc_num, data_type: varchar, description: "Document number, by which a resend is known."}
          - {name: doc_curr_code, data_type: varchar, description: Currency of the amounts. Empty means the location's.}
          - {name: loc_curr_code, data_type: varchar, description: The primary currency. It must match if it is sent.}
