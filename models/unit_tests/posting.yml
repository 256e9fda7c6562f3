# Tonight is 6 March. Tea and the US store were both reclassified on the 5th.
anchors:
  - &tonight
    batch_id: 3
    date: date '2024-03-06'
    currency: "'USD'"
    files: {}
    received: []
    stored: {}
  - &macros
    tonight: *tonight
    rebuilding: false
    file_has: "true"
    column_types: [sls_trx_id, sls_amt_lcl, sls_amt]
    declared:
      columns:
        [sls_trx_id, item, org_num, day_dt, sls_amt_lcl, doc_curr_code,
         sls_qty, sls_profit_amt_lcl, ret_qty, ret_amt_lcl, ret_profit_amt_lcl]
      kind: transactions
      attributes: [sls_trx_id]
      local_measures: [sls_amt_lcl]
      amounts: [sls_amt]
      document: sls_trx_id
  - &always {effective_from_dt: 1900-01-01, effective_to_dt: 2100-01-01}
  - &items
    input: ref('w_product_d')
    rows:
      - {<<: *always, row_wid: 1, item: tea, effective_to_dt: 2024-03-04}
      - {<<: *always, row_wid: 2, item: tea, effective_from_dt: 2024-03-05}
  - &locations
    input: ref('w_int_org_d')
    rows:
      - {<<: *always, row_wid: 10, org_num: us, curr_code: USD, effective_to_dt: 2024-03-04}
      - {<<: *always, row_wid: 11, org_num: us, curr_code: USD, effective_from_dt: 2024-03-05}
      - {<<: *always, row_wid: 20, org_num: ca, curr_code: CAD}
  - &rates
    input: ref('carried_rates')
    rows:
      - {currency: USD, day_dt: 2024-03-04, rate: 1, is_primary: true}
      - {currency: USD, day_dt: 2024-03-05, rate: 1, is_primary: true}
      - {currency: USD, day_dt: 2024-03-06, rate: 1, is_primary: true}
      - {currency: CAD, day_dt: 2024-03-05, rate: 0.5, is_primary: false}
      - {currency: CAD, day_dt: 2024-03-06, rate: 0.75, is_primary: false}
  - &nothing_screened {input: ref('sales_screened'), rows: []}
  - &sale {sls_trx_id: T1, item: tea, org_num: us, day_dt: 2024-03-05, sls_amt_lcl: 10, file_name: SALES.csv}

unit_tests:
  - name: a_sale_takes_the_versions_of_its_own_day_and_is_posted_tonight
    model: w_rtl_sls_trx_it_lc_dy_f
    overrides: {macros: *macros}
    given:
      - *items
      - *locations
      - *rates
      - *nothing_screened
      - input: ref('w_rtl_sls_trx_it_lc_dy_fs')
        rows: [{<<: *sale, day_dt: 2024-03-04}, {<<: *sale, day_dt: 2024-03-05}, {<<: *sale, day_dt: 2024-03-06}]
    expect:
      rows:
        - {day_dt: 2024-03-04, prod_wid: 1, org_wid: 10, posted_dt: 2024-03-06}
        - {day_dt: 2024-03-05, prod_wid: 2, org_wid: 11, posted_dt: 2024-03-06}
        - {day_dt: 2024-03-06, prod_wid: 2, org_wid: 11, posted_dt: 2024-03-06}

  - name: an_amount_is_in_the_rows_currency_else_the_locations_at_the_rate_of_its_day
    model: w_rtl_sls_trx_it_lc_dy_f
    overrides: {macros: *macros}
    given:
      - *items
      - *locations
      - *rates
      - *nothing_screened
      - input: ref('w_rtl_sls_trx_it_lc_dy_fs')
        rows:
          - {<<: *sale, sls_trx_id: T1, org_num: ca}
          - {<<: *sale, sls_trx_id: T2, org_num: ca, day_dt: 2024-03-06}
          - {<<: *sale, sls_trx_id: T3, org_num: ca, doc_curr_code: USD}
          - {<<: *sale, sls_trx_id: T4, org_num: us, doc_curr_code: CAD}
    expect:
      rows:
        - {sls_trx_id: T1, doc_curr_code: CAD, sls_amt_lcl: 10, loc_curr_code: USD, sls_amt: 5}
        - {sls_trx_id: T2, doc_curr_code: CAD, sls_amt_lcl: 10, loc_curr_code: USD, sls_amt: 7.5}
        - {sls_trx_id: T3, doc_curr_code: USD, sls_amt_lcl: 10, loc_curr_code: USD, sls_amt: 10}
        - {sls_trx_id: T4, doc_curr_code: CAD, sls_amt_lcl: 10, loc_curr_code: USD, sls_amt: 5}

  - name: each_row_is_rounded_to_four_decimals_half_away_from_zero
    model: w_rtl_sls_trx_it_lc_dy_f
    overrides: {macros: *macros}
    given:
      - *items
      - *locations
      - *rates
      - *nothing_screened
      - input: ref('w_rtl_sls_trx_it_lc_dy_fs')
        rows:
          # 0.50025, which rounding to even would take down.
          - {<<: *sale, org_num: ca, sls_amt_lcl: 1.0005}
          - {<<: *sale, org_num: ca, sls_amt_lcl: 1.0005}
          - {<<: *sale, org_num: ca, sls_amt_lcl: -1.0005}
          # 0.750225
          - {<<: *sale, org_num: ca, sls_amt_lcl: 1.0003, day_dt: 2024-03-06}
    expect:
      rows: [{sls_amt: 0.5003}, {sls_amt: 0.5003}, {sls_amt: -0.5003}, {sls_amt: 0.7502}]

  - name: sales_set_aside_are_left_out_and_those_let_go_come_in
    model: w_rtl_sls_trx_it_lc_dy_f
    overrides: {macros: *macros}
    given:
      - *items
      - *locations
      - *rates
      - input: ref('w_rtl_sls_trx_it_lc_dy_fs')
        rows:
          - {<<: *sale, row_id: 1, sls_trx_id: passed}
          - {<<: *sale, row_id: 2, sls_trx_id: held}
          - {<<: *sale, row_id: 3, sls_trx_id: resent}
      - input: ref('sales_screened')
        format: sql
        rows: |
          select *, 'tea' as item, 'us' as org_num, date '2024-03-05' as day_dt, 10 as sls_amt_lcl,
            'USD' as doc_curr_code, 'SALES.csv' as file_name,
            date '2024-03-05' as business_dt,
            1 as sls_qty, 0 as sls_profit_amt_lcl, 0 as ret_qty, 0 as ret_amt_lcl, 0 as ret_profit_amt_lcl
          from (values
            (2, 'held', 'held'),
            (3, 'resent', 'duplicate'),
            (null, 'let_go', 'loaded'),
            (null, 'still_held', 'held'),
            (null, 'replaced', 'superseded')
          ) as screened (row_id, sls_trx_id, state)
    expect:
      rows:
        - {sls_trx_id: passed, day_dt: 2024-03-05, posted_dt: 2024-03-06}
        - {sls_trx_id: let_go, day_dt: 2024-03-05, posted_dt: 2024-03-06}

  - name: a_replacing_file_posts_the_difference_copy_for_copy
    model: w_rtl_sls_trx_it_lc_dy_f
    overrides:
      macros:
        <<: *macros
        tonight: {<<: *tonight, files: {SALES: {mode: REPLACE}}}
    given:
      - *items
      - *locations
      - *rates
      - *nothing_screened
      # As SQL, since dbt can type rows only for a table that exists, and this one does not before the first night.
      - input: this
        format: sql
        rows: |
          select *, 2 as prod_wid, 'USD' as doc_curr_code, sls_amt_lcl as sls_amt, 2 as batch_id, 'N' as intraday_flg
          from (values
            ('same', 11, date '2024-03-05', 10, 'N'),
            ('changed', 11, date '2024-03-05', 10, 'N'),
            ('gone', 11, date '2024-03-05', 10, 'N'),
            ('one_fewer', 11, date '2024-03-05', 10, 'N'),
            ('one_fewer', 11, date '2024-03-05', 10, 'N'),
            ('one_more', 11, date '2024-03-05', 10, 'N'),
            ('back_again', 11, date '2024-03-05', 10, 'N'),
            ('back_again', 11, date '2024-03-05', -10, 'Y'),
            ('still_gone', 11, date '2024-03-05', 10, 'N'),
            ('still_gone', 11, date '2024-03-05', -10, 'Y'),
            ('other_day', 10, date '2024-03-04', 10, 'N'),
            ('other_location', 20, date '2024-03-05', 10, 'N')
          ) as fact (sls_trx_id, org_wid, day_dt, sls_amt_lcl, reversal_flg)
      - input: ref('w_rtl_sls_trx_it_lc_dy_fs')
        rows:
          - {<<: *sale, sls_trx_id: same}
          - {<<: *sale, sls_trx_id: changed, sls_amt_lcl: 12}
          - {<<: *sale, sls_trx_id: one_fewer}
          - {<<: *sale, sls_trx_id: one_more}
          - {<<: *sale, sls_trx_id: one_more}
          - {<<: *sale, sls_trx_id: back_again}
    expect:
      rows:
        - {sls_trx_id: changed, sls_amt_lcl: -10, sls_amt: -10, reversal_flg: "Y"}
        - {sls_trx_id: changed, sls_amt_lcl: 12, sls_amt: 12, reversal_flg: "N"}
        - {sls_trx_id: gone, sls_amt_lcl: -10, sls_amt: -10, reversal_flg: "Y"}
        - {sls_trx_id: one_fewer, sls_amt_lcl: -10, sls_amt: -10, reversal_flg: "Y"}
        - {sls_trx_id: one_more, sls_amt_lcl: 10, sls_amt: 10, reversal_flg: "N"}
        - {sls_trx_id: back_again, sls_amt_lcl: 10, sls_amt: 10, reversal_flg: "N"}
