sources:
  - name: stg
    database: stage
    tables:
      - name: w_rtl_invrtv_it_lc_dy_fts
        description: Returns to vendors.
        config:
          meta:
            interface: RTV
            dat: W_RTL_INVRTV_IT_LC_DY_FS
            kind: transactions
            document: doc_num
            returns: rtv_
            required: [item, org_num, day_dt, rtv_qty]
        columns:
          - {name: item, data_type: varchar, description: Item number.}
          - {name: org_num, data_type: varchar, description: Location number.}
          - {name: day_dt, data_type: date, description: Day on which it happened.}
          - {name: supplier_num, data_type: varchar, description: Supplier number.}
          - {name: reason_code, data_type: varchar, description: The source's reason code.}
          - {name: rtv_qty, data_type: "decimal(18,4)", description: Units returned to the vendor.}
          - {name: rtv_cost_amt_lcl, data_type: "decimal(18,4)", description: "Stock returned to the vendor, at cost."}
          - {name: rtv_rtl_amt_lcl, data_type: "decimal(18,4)", description: "Stock returned to the vendor, at retail."}
          - {name: doc_num, data_type: varchar, description: "Document number, by which a resend is known."}
          - {name: doc_curr_code, data_type: varchar, description: Currency of the amounts. Empty means the location's.}
          - {name: loc_curr_code, data_type: varchar, description: The primary currency. It must match if it is sent.}
