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
          - {mcal_year: 2023, mcal_period: 1, mcal_period_st_dt: 2023-01-29}
          - {mcal_year: 2024, mcal_period: 1, mcal_period_st_dt: 2024-02-04}
      - input: ref('known_days')
        rows:
          - {mcal_year: 2023, day_dt: 2023-01-29, wk_end_dt: 2023-02-04, day_of_week: 1}
          - {mcal_year: 2023, day_dt: 2024-01-28, wk_end_dt: 2024-02-03, day_of_week: 1}
          - {mcal_year: 2024, day_dt: 2024-02-04, wk_end_dt: 2024-02-10, day_of_week: 1}
    expect:
      rows:
        - {day_dt: 2023-01-29, mcal_week: 1, ly_day_dt: 2022-01-30, ly_fiscal_day_dt: null}
        - {day_dt: 2024-01-28, mcal_week: 53, ly_day_dt: 2023-01-29, ly_fiscal_day_dt: null}
        - {day_dt: 2024-02-04, mcal_week: 1, ly_day_dt: 2023-02-05, ly_fiscal_day_dt: 2023-01-29}

  - name: a_calendar_that_starts_in_mid_year_numbers_its_weeks_as_the_next_year_does
    model: w_mcal_day_d
    given:
      - input: ref('w_mcal_period_d')
        rows:
          - {mcal_year: 2023, mcal_period: 7, mcal_period_st_dt: 2023-07-30}
          - {mcal_year: 2024, mcal_period: 1, mcal_period_st_dt: 2024-02-04}
          - {mcal_year: 2024, mcal_period: 7, mcal_period_st_dt: 2024-08-04}
      - input: ref('known_days')
        rows:
          - {mcal_year: 2023, day_dt: 2023-07-30, wk_end_dt: 2023-08-05, day_of_week: 1}
          - {mcal_year: 2024, day_dt: 2024-02-04, wk_end_dt: 2024-02-10, day_of_week: 1}
          - {mcal_year: 2024, day_dt: 2024-08-04, wk_end_dt: 2024-08-10, day_of_week: 1}
    expect:
      rows:
        - {day_dt: 2023-07-30, mcal_week: 27, ly_fiscal_day_dt: null}
        - {day_dt: 2024-02-04, mcal_week: 1, ly_fiscal_day_dt: null}
        - {day_dt: 2024-08-04, mcal_week: 27, ly_fiscal_day_dt: 2023-07-30}

  - name: a_period_replaces_the_stored_ones_that_it_overlaps
    model: known_periods
    overrides:
      macros:
        tonight:
          stored:
            w_mcal_period_d: |
              (select 2024 as mcal_year, * from (values
                (1, date '2024-01-01', date '2024-01-28'),
                (2, date '2024-01-29', date '2024-02-25'),
                (3, date '2024-02-26', date '2024-03-03')
              ) as periods (mcal_period, mcal_period_st_dt, mcal_period_end_dt))
        column_types: &period_columns [mcal_year, mcal_period, mcal_period_st_dt, mcal_period_end_dt]
        declared: {key: [mcal_year, mcal_period], columns: *period_columns}
    given:
      - input: ref('w_mcal_period_ds')
        rows: [{mcal_year: 2024, mcal_period: 2, mcal_period_st_dt: 2024-01-29, mcal_period_end_dt: 2024-03-03}]
    expect:
      rows:
        - {mcal_period: 1, mcal_period_end_dt: 2024-01-28}
        - {mcal_period: 2, mcal_period_end_dt: 2024-03-03}

  - name: the_latest_rate_holds_until_it_ends_and_no_older_one_steps_in
    model: carried_rates
    overrides:
      macros: &rate_macros
        tonight: &tonight
          currency: "'USD'"
          date: date '2024-01-03'
          yesterday: date '2024-01-02'
          previous_date: date '2024-01-02'
          ledger: {carried_rates: 1}
          stored: {}
        column_types: &rate_columns [from_curcy_cd, to_curcy_cd, start_dt, exchange_rate, end_dt]
        declared: {key: [from_curcy_cd, to_curcy_cd, start_dt], columns: *rate_columns}
    given:
      - &days
        input: ref('known_days')
        rows: [{day_dt: 2024-01-01}, {day_dt: 2024-01-02}, {day_dt: 2024-01-03}, {day_dt: 2024-01-04}]
      - input: ref('w_exch_rate_gs')
        rows:
          - {from_curcy_cd: CAD, to_curcy_cd: USD, start_dt: 2023-01-01, exchange_rate: 0.5}
          - {from_curcy_cd: CAD, to_curcy_cd: USD, start_dt: 2024-01-02, exchange_rate: 0.25, end_dt: 2024-01-02}
          - {from_curcy_cd: CAD, to_curcy_cd: EUR, start_dt: 2024-01-03, exchange_rate: 9}
          # An opposite rate counts unless a direct one is in force.
          - {from_curcy_cd: GBP, to_curcy_cd: USD, start_dt: 2024-01-01, exchange_rate: 2, end_dt: 2024-01-02}
          - {from_curcy_cd: USD, to_curcy_cd: GBP, start_dt: 2024-01-01, exchange_rate: 9}
          - {from_curcy_cd: USD, to_curcy_cd: GBP, start_dt: 2024-01-02, exchange_rate: 9}
          - {from_curcy_cd: USD, to_curcy_cd: GBP, start_dt: 2024-01-03, exchange_rate: 0.8}
    expect:
      rows:
        - {currency: CAD, day_dt: 2024-01-01, rate: 0.5, is_in_force: true}
        - {currency: CAD, day_dt: 2024-01-02, rate: 0.25, is_in_force: true}
        - {currency: CAD, day_dt: 2024-01-03, rate: 0.25, is_in_force: false}
        - {currency: GBP, day_dt: 2024-01-01, rate: 2, is_in_force: true}
        - {currency: GBP, day_dt: 2024-01-02, rate: 2, is_in_force: true}
        - {currency: GBP, day_dt: 2024-01-03, rate: 1.25, is_in_force: true}
        - {currency: USD, day_dt: 2024-01-01, rate: 1, is_in_force: true}
        - {currency: USD, day_dt: 2024-01-02, rate: 1, is_in_force: true}
        - {currency: USD, day_dt: 2024-01-03, rate: 1, is_in_force: true}

  - name: a_late_rate_corrects_the_days_that_are_loaded_and_todays_only_changes
    model: carried_rates
    overrides:
      macros:
        <<: *rate_macros
        tonight:
          <<: *tonight
          stored:
            w_exch_rate_g: |
              (select 'CAD' as from_curcy_cd, 'USD' as to_curcy_cd, date '2023-01-01' as start_dt,
                0.5 as exchange_rate, cast(null as date) as end_dt)
    given:
      - *days
      - input: ref('w_exch_rate_gs')
        rows: [{from_curcy_cd: CAD, to_curcy_cd: USD, start_dt: 2024-01-02, exchange_rate: 0.25}]
    expect:
      rows:
        - {currency: CAD, day_dt: 2024-01-01, has_changed: false, is_corrected: false}
        - {currency: CAD, day_dt: 2024-01-02, has_changed: true, is_corrected: true}
        - {currency: CAD, day_dt: 2024-01-03, has_changed: true, is_corrected: false}
        - {currency: USD, day_dt: 2024-01-01, has_changed: false, is_corrected: false}
        - {currency: USD, day_dt: 2024-01-02, has_changed: false, is_corrected: false}
        - {currency: USD, day_dt: 2024-01-03, has_changed: false, is_corrected: false}
