sources:
  - name: stg
    database: stage
    tables:
      - name: w_rtl_price_it_lc_dy_fts
        description: Prices that changed. One that is not sent carries forward.
        config:
          meta:
            interface: PRICE
            dat: W_RTL_PRICE_IT_LC_DY_FS
            kind: positions
            key: [item, org_num]
            required: [item, org_num, day_dt]
        columns:
          - {name: item, data_type: varchar, description: Item number.}
          - {name: org_num, data_type: varchar, description: Location number.}
          - {name: day_dt, data_type: date, description: Day from which it applies.}
          - {name: price_change_tran_type, data_type: varchar, description: The source's code for the kind of price change.}
          - {name: standard_unit_rtl_amt_lcl, data_type: "decimal(18,4)", description: Regular price of one unit.}
          - {name: selling_unit_rtl_amt_lcl, data_type: "decimal(18,4)", description: Price at which one unit sells.}
          - {name: doc_curr_code, data_type: varchar, description: Currency of the amounts. Empty means the location's.}
          - {name: loc_curr_code, data_type: varchar, description: The primary currency. It must match if it is sent.}
