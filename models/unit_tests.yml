# dbt gives a unit test no graph and no ledger, so each one states what those macros would return.
unit_tests:
  - name: weeks_run_from_each_periods_start
    model: known_days
    given:
      - input: ref('known_periods')
        rows:
          - {mcal_year: 2024, mcal_period: 1, mcal_period_st_dt: 2024-01-31, mcal_period_end_dt: 2024-02-07}
    expect:
      rows:
        - {day_dt: 2024-01-31, wk_end_dt: 2024-02-06}
        - {day_dt: 2024-02-01, wk_end_dt: 2024-02-06}
        - {day_dt: 2024-02-02, wk_end_dt: 2024-02-06}
        - {day_dt: 2024-02-03, wk_end_dt: 2024-02-06}
        - {day_dt: 2024-02-04, wk_end_dt: 2024-02-06}
        - {day_dt: 2024-02-05, wk_end_dt: 2024-02-06}
        - {day_dt: 2024-02-06, wk_end_dt: 2024-02-06}
        - {day_dt: 2024-02-07, wk_end_dt: 2024-02-13}

  - name: after_a_year_of_53_weeks_the_two_last_years_differ
    model: w_mcal_day_d
    given:
      - input: ref('w_mcal_period_d')
        rows:
          - {mcal_year: 2023, mcal_period_st_dt: 2023-01-29}
          - {mcal_year: 2024, mcal_period_st_dt: 2024-02-04}
      - input: ref('known_days')
        rows:
          - {mcal_year: 2023, day_dt: 2023-01-29, day_of_week: 1}
          - {mcal_year: 2023, day_dt: 2024-01-28, day_of_week: 1}
          - {mcal_year: 2024, day_dt: 2024-02-04, day_of_week: 1}
    expect:
      rows:
        - {day_dt: 2023-01-29, mcal_week: 1, ly_day_dt: 2022-01-30, ly_fiscal_day_dt: null}
        - {day_dt: 2024-01-28, mcal_week: 53, ly_day_dt: 2023-01-29, ly_fiscal_day_dt: null}
        - {day_dt: 2024-02-04, mcal_week: 1, ly_day_dt: 2023-02-05, ly_fiscal_day_dt: 2023-01-29}

  - name: the_latest_rate_holds_until_it_ends_and_no_older_one_steps_in
    model: daily_rates
    overrides:
      macros:
        stored: null
        tonight: {currency: "'USD'", date: "date '2024-01-03'"}
        declared:
          key: [from_curcy_cd, to_curcy_cd, start_dt]
          columns: [from_curcy_cd, to_curcy_cd, start_dt, exchange_rate, end_dt]
    given:
      - input: ref('known_days')
        rows: [{day_dt: 2024-01-01}, {day_dt: 2024-01-02}, {day_dt: 2024-01-03}, {day_dt: 2024-01-04}]
      - input: ref('w_exch_rate_gs')
        rows:
          - {from_curcy_cd: CAD, to_curcy_cd: USD, start_dt: 2023-01-01, exchange_rate: 0.5}
          - {from_curcy_cd: CAD, to_curcy_cd: USD, start_dt: 2024-01-02, exchange_rate: 0.25, end_dt: 2024-01-02}
          - {from_curcy_cd: CAD, to_curcy_cd: EUR, start_dt: 2024-01-03, exchange_rate: 9}
    expect:
      rows:
        - {currency: CAD, day_dt: 2024-01-01, rate: 0.5}
        - {currency: CAD, day_dt: 2024-01-02, rate: 0.25}
        - {currency: USD, day_dt: 2024-01-01, rate: 1}
        - {currency: USD, day_dt: 2024-01-02, rate: 1}
        - {currency: USD, day_dt: 2024-01-03, rate: 1}

  - name: a_weeks_stock_is_that_of_its_last_loaded_day
    model: w_rtl_inv_sc_lc_wk_a
    overrides:
      macros:
        rebuilding: true
        tonight: {date: "date '2024-01-28'"}
        declared: {measures: [inv_soh_qty]}
    given:
      - input: ref('w_mcal_day_d')
        rows:
          - {day_dt: 2024-01-26, wk_end_dt: 2024-01-27}
          - {day_dt: 2024-01-27, wk_end_dt: 2024-01-27}
          - {day_dt: 2024-01-28, wk_end_dt: 2024-02-03}
      - input: ref('w_rtl_inv_sc_lc_dy_a')
        rows:
          - {day_dt: 2024-01-26, inv_soh_qty: 1}
          - {day_dt: 2024-01-27, inv_soh_qty: 2}
          - {day_dt: 2024-01-28, inv_soh_qty: 4}
    expect:
      rows:
        - {wk_end_dt: 2024-01-27, inv_soh_qty: 2}
        - {wk_end_dt: 2024-02-03, inv_soh_qty: 4}

  - name: as_is_sales_follow_the_member_not_the_version
    model: sales_as_is
    overrides:
      macros:
        declared: {measures: [sls_amt]}
    given:
      - input: ref('w_product_d')
        rows:
          - {row_wid: 1, scd1_wid: 1, subclass_wid: 10, current_flg: "N"}
          - {row_wid: 2, scd1_wid: 1, subclass_wid: 20, current_flg: "Y"}
      - input: ref('w_int_org_d')
        rows:
          - {row_wid: 5, scd1_wid: 5, current_flg: "N"}
          - {row_wid: 6, scd1_wid: 5, current_flg: "Y"}
      - input: ref('sales_as_was')
        rows: [{prod_wid: 1, org_wid: 5, sls_amt: 3}, {prod_wid: 2, org_wid: 6, sls_amt: 4}]
    expect:
      rows: [{subclass_wid: 20, org_wid: 6, sls_amt: 3}, {subclass_wid: 20, org_wid: 6, sls_amt: 4}]
