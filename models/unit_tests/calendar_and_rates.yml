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
        tonight: {currency: "'USD'", date: "date '2024-01-03'", stored: {}}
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
