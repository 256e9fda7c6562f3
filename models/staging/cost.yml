sources:
  - name: stg
    database: stage
    tables:
      - name: w_rtl_cost_it_lc_dy_fts
        description: Costs that changed. One that is not sent carries forward.
        config:
          meta:
            interface: COST
            dat: W_RTL_COST_IT_LC_DY_FS
            kind: positions
            key: [item, org_num, supplier_num]
            required: [item, org_num, day_dt, supplier_num]
        columns:
          - {name: item, data_type: varchar, description: Item number.}
          - {name: org_num, data_type: varchar, description: Location number.}
          - {name: day_dt, data_type: date, description: Day from which it applies.}
          - {name: supplier_num, data_type: varchar, description: Supplier number.}
          - {name: base_cost_amt_lcl, data_type: "decimal(18,4)", description: Cost of one unit before deals.}
          - {name: net_cost_amt_lcl, data_type: "decimal(18,4)", description: Cost of one unit after deals.}
          - {name: doc_curr_code, data_type: varchar, description: Currency of the amounts. Empty means the location's.}
          - {name: loc_curr_code, data_type: varchar, description: The primary currency. It must match if it is sent.}
