sources:
  - name: stg
    database: stage
    tables:
      - name: w_rtl_inv_it_lc_dy_fts
        description: Stock positions that changed. A pair that is not sent carries forward.
        config:
          meta:
            interface: INVENTORY
            dat: W_RTL_INV_IT_LC_DY_FS
            kind: positions
            key: [item, org_num]
            required: [item, org_num, day_dt, inv_soh_qty]
            codes: {clearance_flg: ["N", "Y"]}
        columns:
          - {name: item, data_type: varchar, description: Item number.}
          - {name: org_num, data_type: varchar, description: Location number.}
          - {name: day_dt, data_type: date, description: Day at whose close the position stood.}
          - {name: clearance_flg, data_type: varchar, description: Y if the stock is on clearance.}
          - {name: inv_soh_qty, data_type: "decimal(18,4)", description: Units on hand.}
          - {name: inv_soh_cost_amt_lcl, data_type: "decimal(18,4)", description: Stock on hand at cost.}
          - {name: inv_soh_rtl_amt_lcl, data_type: "decimal(18,4)", description: Stock on hand at retail.}
          - {name: inv_in_tran_qty, data_type: "decimal(18,4)", description: Units in transit.}
          - {name: inv_in_tran_cost_amt_lcl, data_type: "decimal(18,4)", description: Stock in transit at cost.}
          - {name: inv_in_tran_rtl_amt_lcl, data_type: "decimal(18,4)", description: Stock in transit at retail.}
          - {name: doc_curr_code, data_type: varchar, description: Currency of the amounts. Empty means the location's.}
          - {name: loc_curr_code, data_type: varchar, description: The primary currency. It must match if it is sent.}
