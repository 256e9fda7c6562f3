# These models give only the ranges that tonight writes: a stored one that is not expected stays as it is.
# Tonight is 6 March. Tables that a warehouse may lack, such as the fact before its first night, are given as SQL.
anchors:
  - &tonight
    batch_id: 3
    previous_batch_id: 2
    date: date '2024-03-06'
    yesterday: date '2024-03-05'
    first_new_date: date '2024-03-06'
    files: {}
    stored: {}
  # One amount stands for all of the measures.
  - &declared
    interface: INVENTORY
    key: [item, org_num]
    columns: [item, org_num, day_dt, clearance_flg, amt_lcl, doc_curr_code]
    types: {doc_curr_code: varchar, clearance_flg: varchar}
    attributes: [clearance_flg]
    local_measures: [amt_lcl]
    amounts: [amt]
  - &macros
    tonight: *tonight
    declared: *declared
    column_types: [supplier_num, amt_lcl, amt]
  - &current {effective_from_dt: 1900-01-01, effective_to_dt: 2100-01-01, current_flg: "Y", to_batch_id: 2147483647}
  - &ended {<<: *current, effective_to_dt: 2024-03-05, current_flg: "N", to_batch_id: 2}
  - &begun {<<: *current, effective_from_dt: 2024-03-06}
  # Oil and the store that moved are reclassified tonight.
  - &items
    input: ref('w_product_d')
    rows:
      - {<<: *current, row_wid: 1, scd1_wid: 1, item: tea}
      - {<<: *current, row_wid: 2, scd1_wid: 2, item: jam}
      - {<<: *current, row_wid: 3, scd1_wid: 3, item: rye}
      - {<<: *ended, row_wid: 4, scd1_wid: 4, item: oil}
      - {<<: *begun, row_wid: 5, scd1_wid: 4, item: oil}
  - &locations
    input: ref('w_int_org_d')
    rows:
      - {<<: *current, row_wid: 10, scd1_wid: 10, org_num: us, curr_code: USD}
      - {<<: *current, row_wid: 20, scd1_wid: 20, org_num: ca, curr_code: CAD}
      - {<<: *ended, row_wid: 30, scd1_wid: 30, org_num: moved, curr_code: USD}
      - {<<: *begun, row_wid: 31, scd1_wid: 30, org_num: moved, curr_code: USD}
  - &rates
    input: ref('carried_rates')
    rows:
      - &usd {currency: USD, day_dt: 2024-03-06, rate: 1, is_primary: true}
      - {currency: CAD, day_dt: 2024-03-06, rate: 0.75, is_primary: false, has_changed: true}
      - {currency: EUR, day_dt: 2024-03-06, rate: 0.5, is_primary: false, has_changed: false}
  - &nothing_malformed {input: "source('loader', 'malformed')", rows: []}
  - &nothing_screened
    input: ref('inventory_screened')
    format: sql
    rows: |
      select 0 as row_id, '' as state, '' as file_name, '' as item, '' as org_num, '' as supplier_num,
        date '2024-03-06' as day_dt, 0 as amt_lcl, '' as doc_curr_code, '' as clearance_flg,
        date '2024-03-06' as business_dt
      limit 0
  - &nothing_sent {<<: *nothing_screened, input: ref('w_rtl_inv_it_lc_dy_fs')}

unit_tests:
  - name: a_new_position_closes_the_range_and_opens_another_and_an_unchanged_one_keeps_it
    model: inventory_changes
    overrides:
      macros:
        <<: *macros
        tonight:
          <<: *tonight
          stored:
            inventory_open: |
              (select *, 10 as org_wid, 8 as amt_lcl, 8 as amt, 'USD' as doc_curr_code,
                date '2024-03-01' as sent_dt, date '2024-03-01' as from_dt, date '2100-01-01' as to_dt
              from (values (1), (2), (3)) as fact (prod_wid))
    given:
      - *items
      - *locations
      - *rates
      - *nothing_malformed
      - *nothing_screened
      # Rye is not sent, and carries forward. The Canadian store is new, and a day late.
      - input: ref('w_rtl_inv_it_lc_dy_fs')
        format: sql
        rows: |
          select *, 0 as row_id, '' as file_name, null as clearance_flg, cast(null as varchar) as doc_curr_code
          from (values
            ('tea', 'us', date '2024-03-06', 6),
            ('jam', 'us', date '2024-03-06', 8),
            ('tea', 'ca', date '2024-03-05', 4)
          ) as sent (item, org_num, day_dt, amt_lcl)
    expect:
      rows:
        - {prod_wid: 1, org_wid: 10, amt: 8, from_dt: 2024-03-01, to_dt: 2024-03-05, sent_dt: 2024-03-01, sign: -1}
        - {prod_wid: 1, org_wid: 10, amt: 6, from_dt: 2024-03-06, to_dt: 2100-01-01, sent_dt: 2024-03-06, sign: 1}
        - {prod_wid: 2, org_wid: 10, amt: 8, from_dt: 2024-03-01, to_dt: 2100-01-01, sent_dt: 2024-03-06, sign: 0}
        - {prod_wid: 1, org_wid: 20, amt: 3, from_dt: 2024-03-06, to_dt: 2100-01-01, sent_dt: 2024-03-05, sign: 1}

  - name: a_reclassification_closes_the_range_and_opens_it_under_the_new_key
    model: inventory_changes
    overrides:
      macros:
        <<: *macros
        tonight:
          <<: *tonight
          stored:
            # The item moves, the location moves, both move, and the location moves while a new position is sent.
            inventory_open: |
              (select *, 8 as amt_lcl, 8 as amt, 'USD' as doc_curr_code,
                date '2024-03-01' as sent_dt, date '2024-03-01' as from_dt, date '2100-01-01' as to_dt
              from (values (4, 10), (1, 30), (4, 30), (2, 30)) as fact (prod_wid, org_wid))
    given:
      - *items
      - *locations
      - *rates
      - *nothing_malformed
      - *nothing_screened
      - input: ref('w_rtl_inv_it_lc_dy_fs')
        format: sql
        rows: |
          select 'jam' as item, 'moved' as org_num, date '2024-03-06' as day_dt, 6 as amt_lcl, 'USD' as doc_curr_code,
            0 as row_id, '' as file_name, null as clearance_flg
    expect:
      rows:
        - {prod_wid: 4, org_wid: 10, amt: 8, from_dt: 2024-03-01, to_dt: 2024-03-05}
        - {prod_wid: 5, org_wid: 10, amt: 8, from_dt: 2024-03-06, to_dt: 2100-01-01}
        - {prod_wid: 1, org_wid: 30, amt: 8, from_dt: 2024-03-01, to_dt: 2024-03-05}
        - {prod_wid: 1, org_wid: 31, amt: 8, from_dt: 2024-03-06, to_dt: 2100-01-01}
        - {prod_wid: 4, org_wid: 30, amt: 8, from_dt: 2024-03-01, to_dt: 2024-03-05}
        - {prod_wid: 5, org_wid: 31, amt: 8, from_dt: 2024-03-06, to_dt: 2100-01-01}
        - {prod_wid: 2, org_wid: 30, amt: 8, from_dt: 2024-03-01, to_dt: 2024-03-05}
        - {prod_wid: 2, org_wid: 31, amt: 6, from_dt: 2024-03-06, to_dt: 2100-01-01}

  - name: a_new_rate_revalues_the_positions_in_its_currency
    model: inventory_changes
    overrides:
      macros:
        <<: *macros
        tonight:
          <<: *tonight
          stored:
            inventory_open: |
              (select *, 20 as org_wid, 8 as amt_lcl, 4 as amt,
                date '2024-03-01' as sent_dt, date '2024-03-01' as from_dt, date '2100-01-01' as to_dt
              from (values (1, 'CAD'), (2, 'EUR'), (4, 'EUR')) as fact (prod_wid, doc_curr_code))
    given:
      - *items
      - *locations
      - *rates
      - *nothing_malformed
      - *nothing_screened
      - *nothing_sent
    expect:
      rows:
        - {prod_wid: 1, amt_lcl: 8, amt: 4, from_dt: 2024-03-01, to_dt: 2024-03-05}
        - {prod_wid: 1, amt_lcl: 8, amt: 6, from_dt: 2024-03-06, to_dt: 2100-01-01}
        - {prod_wid: 4, amt_lcl: 8, amt: 4, from_dt: 2024-03-01, to_dt: 2024-03-05}
        - {prod_wid: 5, amt_lcl: 8, amt: 4, from_dt: 2024-03-06, to_dt: 2100-01-01}

  - name: a_full_file_zeroes_what_it_leaves_out_at_its_locations_but_not_an_unreadable_row
    model: inventory_changes
    overrides:
      macros:
        <<: *macros
        tonight:
          <<: *tonight
          files: {INVENTORY: {mode: FULL}}
          stored:
            inventory_open: |
              (select *, 8 as amt_lcl, 8 as amt, 'USD' as doc_curr_code,
                date '2024-03-01' as sent_dt, date '2024-03-01' as from_dt, date '2100-01-01' as to_dt
              from (values (2, 10), (3, 10), (2, 20)) as fact (prod_wid, org_wid))
    given:
      - *items
      - *locations
      - *rates
      - *nothing_screened
      - input: ref('w_rtl_inv_it_lc_dy_fs')
        format: sql
        rows: |
          select 'tea' as item, 'us' as org_num, date '2024-03-06' as day_dt, 6 as amt_lcl, 'USD' as doc_curr_code,
            0 as row_id, '' as file_name, null as clearance_flg
      - input: source('loader', 'malformed')
        rows: [{interface: INVENTORY, item: rye, org_num: us}, {interface: SALES, item: jam, org_num: us}]
    expect:
      rows:
        - {prod_wid: 1, org_wid: 10, amt_lcl: 6, amt: 6, from_dt: 2024-03-06, to_dt: 2100-01-01}
        - {prod_wid: 2, org_wid: 10, amt_lcl: 8, amt: 8, from_dt: 2024-03-01, to_dt: 2024-03-05}
        - {prod_wid: 2, org_wid: 10, amt_lcl: 0, amt: 0, from_dt: 2024-03-06, to_dt: 2100-01-01}

  - name: each_supplier_has_its_own_range_of_costs
    model: cost_changes
    overrides:
      macros:
        <<: *macros
        tonight:
          <<: *tonight
          stored:
            cost_open: |
              (select *, 1 as prod_wid, 10 as org_wid, 8 as amt_lcl, 8 as amt, 'USD' as doc_curr_code,
                date '2024-03-01' as sent_dt, date '2024-03-01' as from_dt, date '2100-01-01' as to_dt
              from (values ('changed'), ('not_sent')) as fact (supplier_num))
        declared:
          <<: *declared
          interface: COST
          key: [item, org_num, supplier_num]
          columns: [item, org_num, day_dt, supplier_num, amt_lcl, doc_curr_code]
          attributes: [supplier_num]
    given:
      - *items
      - *locations
      - *rates
      - *nothing_malformed
      - {<<: *nothing_screened, input: ref('cost_screened')}
      - input: ref('w_rtl_cost_it_lc_dy_fs')
        format: sql
        rows: |
          select *, 'tea' as item, 'us' as org_num, date '2024-03-06' as day_dt, 'USD' as doc_curr_code,
            0 as row_id, '' as file_name, null as clearance_flg
          from (values ('changed', 6), ('new', 7)) as sent (supplier_num, amt_lcl)
    expect:
      rows:
        - {supplier_num: changed, amt: 8, from_dt: 2024-03-01, to_dt: 2024-03-05}
        - {supplier_num: changed, amt: 6, from_dt: 2024-03-06, to_dt: 2100-01-01}
        - {supplier_num: new, amt: 7, from_dt: 2024-03-06, to_dt: 2100-01-01}

  - name: a_snapshot_holds_until_the_next_and_equal_neighbours_join
    model: inventory_snapshots
    overrides:
      macros:
        <<: *macros
        # The real macro finds the subject in the model's folder, which a unit test does not have.
        backfill_span: {first_dt: date '2024-03-01', last_dt: date '2100-01-01'}
        history_days: |
          (select * from (values
            (date '2024-03-01', date '2024-03-03'),
            (date '2024-03-04', date '2100-01-01')
          ) as days (day_dt, holds_until))
    given:
      - *items
      - *locations
      - *nothing_screened
      - input: ref('carried_rates')
        rows: [{<<: *usd, day_dt: 2024-03-01}, {<<: *usd, day_dt: 2024-03-04}, *usd]
      # Tea stays, jam changes, rye is left out of the second, and oil is reclassified after it.
      - input: ref('w_rtl_inv_it_lc_dy_fs')
        format: sql
        rows: |
          select *, 'us' as org_num, 'USD' as doc_curr_code, 0 as row_id, '' as file_name, null as clearance_flg
          from (values
            ('tea', date '2024-03-01', 8), ('tea', date '2024-03-04', 8),
            ('jam', date '2024-03-01', 8), ('jam', date '2024-03-04', 6),
            ('rye', date '2024-03-01', 8),
            ('oil', date '2024-03-04', 8)
          ) as sent (item, day_dt, amt_lcl)
    expect:
      rows:
        - {prod_wid: 1, amt: 8, from_dt: 2024-03-01, to_dt: 2100-01-01}
        - {prod_wid: 2, amt: 8, from_dt: 2024-03-01, to_dt: 2024-03-03}
        - {prod_wid: 2, amt: 6, from_dt: 2024-03-04, to_dt: 2100-01-01}
        - {prod_wid: 3, amt: 8, from_dt: 2024-03-01, to_dt: 2024-03-03}
        - {prod_wid: 4, amt: 8, from_dt: 2024-03-04, to_dt: 2024-03-05}
        - {prod_wid: 5, amt: 8, from_dt: 2024-03-06, to_dt: 2100-01-01}
