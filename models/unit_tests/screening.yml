# A screened model lists only the exceptions: a row of tonight's that is not expected here loads.
# Tonight is 6 March. Tables that a warehouse may lack, such as those of an optional file, are given as SQL.
anchors:
  - &tonight
    date: date '2024-03-06'
    previous_date: date '2024-03-05'
    hashes_agree: true
    files: {}
    received: []
    stored: {}
  - &types
    sls_trx_id: varchar
    item: varchar
    org_num: varchar
    day_dt: date
    sls_qty: decimal(18, 4)
    doc_curr_code: varchar
  - &sales
    tonight: *tonight
    # Each engine has its own hash. With one value for all, every row is compared in full.
    quick_hash: "0"
    column_types: [sls_trx_id, sls_qty, doc_num, invrc_qty]
    declared:
      interface: SALES
      kind: transactions
      columns: [sls_trx_id, item, org_num, day_dt, sls_qty, doc_curr_code]
      types: *types
      attributes: [sls_trx_id]
      local_measures: [sls_qty]
      amounts: []
      document: sls_trx_id
      required: [sls_trx_id]
  - &stock
    tonight: *tonight
    declared:
      interface: INVENTORY
      key: [item, org_num]
      columns: [item, org_num, day_dt, doc_curr_code]
      types: *types
      local_measures: []
  - &stored_members
    w_product_d: (select * from (values (1, 'tea'), (2, 'jam')) as items (row_wid, item))
    w_int_org_d: |
      (select *, 'Y' as current_flg
      from (values (1, 'us', 'USD'), (2, 'ca', 'CAD')) as locations (row_wid, org_num, curr_code))
  - &items
    input: ref('known_items')
    rows: [{item: tea}, {item: jam}]
  - &locations
    input: ref('known_locations')
    rows: [{org_num: us, curr_code: USD}, {org_num: ca, curr_code: CAD}]
  - &days
    input: ref('known_days')
    rows: [{day_dt: 2024-03-04}, {day_dt: 2024-03-05}, {day_dt: 2024-03-06}, {day_dt: 2024-03-07}]
  # CAD has a rate only from tonight.
  - &rates
    input: ref('daily_rates')
    rows:
      - {currency: USD, day_dt: 2024-03-04}
      - {currency: USD, day_dt: 2024-03-05}
      - {currency: USD, day_dt: 2024-03-06}
      - {currency: CAD, day_dt: 2024-03-06}
  - &no_decisions {input: "source('loader', 'decisions')", rows: []}
  - &no_sales {input: ref('w_rtl_sls_trx_it_lc_dy_fs'), rows: []}
  - &sale {sls_trx_id: T1, item: tea, org_num: us, day_dt: 2024-03-05, sls_qty: 1, file_name: SALES.csv}

unit_tests:
  - name: a_sale_is_held_with_the_reason_that_it_cannot_load
    model: sales_screened
    overrides: {macros: *sales}
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_decisions
      - input: ref('w_rtl_sls_trx_it_lc_dy_fs')
        rows:
          - {<<: *sale, row_id: 1}
          - {<<: *sale, row_id: 2, item: unheard_of}
          - {<<: *sale, row_id: 3, org_num: unheard_of}
          - {<<: *sale, row_id: 4, day_dt: 2019-01-01}
          - {<<: *sale, row_id: 5, day_dt: 2024-03-07}
          # The rate is that of the row's own day and currency, else the location's currency.
          - {<<: *sale, row_id: 6, org_num: ca}
          - {<<: *sale, row_id: 7, doc_curr_code: CAD}
          - {<<: *sale, row_id: 8, org_num: ca, doc_curr_code: USD}
          - {<<: *sale, row_id: 9, org_num: ca, day_dt: 2024-03-06}
    expect:
      rows:
        - {row_id: 2, state: held, reason: unknown_item}
        - {row_id: 3, state: held, reason: unknown_location}
        - {row_id: 4, state: held, reason: off_calendar}
        - {row_id: 5, state: held, reason: future_date}
        - {row_id: 6, state: held, reason: no_rate}
        - {row_id: 7, state: held, reason: no_rate}

  - name: a_transfer_is_held_if_either_location_is_unknown
    model: transfer_screened
    overrides:
      macros:
        tonight: *tonight
        quick_hash: "0"
        declared:
          columns: [item, org_num, day_dt, from_org_num, doc_curr_code]
          attributes: [from_org_num]
          local_measures: []
          required: []
          document: from_org_num
          other_location: from_org_num
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_decisions
      - input: ref('w_rtl_invtsf_it_lc_dy_fs')
        format: sql
        rows: |
          select *, 'tea' as item, date '2024-03-06' as day_dt, 'USD' as doc_curr_code, '' as file_name, 0 as row_no
          from (values
            (1, 'ca', 'us'),
            (2, 'unheard_of', 'us'),
            (3, 'ca', 'unheard_of')
          ) as sent (row_id, from_org_num, org_num)
    expect:
      rows:
        - {row_id: 2, state: held, reason: unknown_location}
        - {row_id: 3, state: held, reason: unknown_location}

  - name: a_held_sale_loads_once_it_lacks_nothing
    model: sales_screened
    overrides:
      macros:
        <<: *sales
        tonight:
          <<: *tonight
          stored:
            rejects: |
              (select *, 'SALES' as interface, 'held' as state, date '2024-03-05' as business_dt,
                '' as file, 0 as row_no
              from (values
                ('item_came', 'unknown_item', '{"item": "jam", "org_num": "us", "day_dt": "2024-03-05"}'),
                ('day_came', 'future_date', '{"item": "tea", "org_num": "us", "day_dt": "2024-03-06"}'),
                ('still_unknown', 'unknown_item', '{"item": "oil", "org_num": "us", "day_dt": "2024-03-05"}'),
                ('lacks_more', 'unknown_item', '{"item": "jam", "org_num": "ca", "day_dt": "2024-03-05"}')
              ) as rejects (reject_id, reason, record))
    given: [*items, *locations, *days, *rates, *no_decisions, *no_sales]
    expect:
      rows:
        - {reject_id: item_came, day_dt: 2024-03-05, state: loaded, reason: null}
        - {reject_id: day_came, day_dt: 2024-03-06, state: loaded, reason: null}
        - {reject_id: still_unknown, day_dt: 2024-03-05, state: held, reason: unknown_item}
        - {reject_id: lacks_more, day_dt: 2024-03-05, state: held, reason: no_rate}

  - name: a_discarded_sale_stops_waiting_and_a_duplicate_loads_only_if_released
    model: sales_screened
    overrides:
      macros:
        <<: *sales
        tonight:
          <<: *tonight
          stored:
            rejects: |
              (select *, 'SALES' as interface, date '2024-03-05' as business_dt, '' as file, 0 as row_no,
                '{"item": "tea", "org_num": "us", "day_dt": "2024-03-05"}' as record
              from (values
                ('kept', 'held', 'unknown_item'),
                ('discarded_tonight', 'held', 'unknown_item'),
                ('discarded_before', 'discarded', 'unknown_item'),
                ('released', 'duplicate', 'resend'),
                ('not_released', 'duplicate', 'resend')
              ) as rejects (reject_id, state, reason))
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_sales
      - input: source('loader', 'decisions')
        rows: [{reject_id: discarded_tonight, action: discard}, {reject_id: released, action: release}]
    expect:
      rows: [{reject_id: kept, state: loaded}, {reject_id: released, state: loaded}]

  - name: only_a_sale_that_equals_a_loaded_one_in_every_column_is_a_resend
    model: sales_screened
    overrides:
      macros:
        <<: *sales
        tonight:
          <<: *tonight
          stored:
            <<: *stored_members
            w_rtl_sls_trx_it_lc_dy_f: &loaded_sale |
              (select 'T1' as sls_trx_id, 1 as prod_wid, 1 as org_wid, date '2024-03-05' as day_dt, 1 as sls_qty,
                'USD' as doc_curr_code, 'N' as reversal_flg, 0 as document_hash)
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_decisions
      - input: ref('w_rtl_sls_trx_it_lc_dy_fs')
        rows:
          - {<<: *sale, row_id: 1}
          - {<<: *sale, row_id: 2, sls_qty: 2}
          - {<<: *sale, row_id: 3, item: jam}
          - {<<: *sale, row_id: 4, org_num: ca, doc_curr_code: USD}
          - {<<: *sale, row_id: 5, day_dt: 2024-03-04}
          - {<<: *sale, row_id: 6, doc_curr_code: CAD}
          # Equal rows in one night are two sales.
          - {<<: *sale, row_id: 7, sls_trx_id: T2}
          - {<<: *sale, row_id: 8, sls_trx_id: T2}
    expect:
      rows:
        - {row_id: 1, state: duplicate, reason: resend}
        - {row_id: 6, state: held, reason: no_rate}

  - name: a_resend_is_judged_as_it_was_sent_and_a_reversed_sale_no_longer_stands
    model: sales_screened
    overrides:
      macros:
        <<: *sales
        column_types: [sls_trx_id, sls_qty, default_curr_flg]
        tonight:
          <<: *tonight
          stored:
            <<: *stored_members
            # The US store traded in euros then.
            w_rtl_sls_trx_it_lc_dy_f: |
              (select *, 1 as prod_wid, 1 as org_wid, date '2024-03-05' as day_dt, 'EUR' as doc_curr_code,
                0 as document_hash
              from (values
                ('named_none', 1, 'Y', 'N'),
                ('named_euros', 1, 'N', 'N'),
                ('reversed', 1, 'Y', 'N'),
                ('reversed', -1, 'Y', 'Y')
              ) as fact (sls_trx_id, sls_qty, default_curr_flg, reversal_flg))
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_decisions
      - input: ref('w_rtl_sls_trx_it_lc_dy_fs')
        rows:
          - {<<: *sale, row_id: 1, sls_trx_id: named_none}
          - {<<: *sale, row_id: 2, sls_trx_id: named_euros}
          - {<<: *sale, row_id: 3, sls_trx_id: reversed}
    expect:
      rows: [{row_id: 1, state: duplicate}]

  - name: a_resend_of_a_held_sale_is_a_duplicate
    model: sales_screened
    overrides:
      macros:
        <<: *sales
        tonight:
          <<: *tonight
          stored:
            <<: *stored_members
            w_rtl_sls_trx_it_lc_dy_f: *loaded_sale
            rejects: |
              (select 'first' as reject_id, 'SALES' as interface, 'held' as state, 'unknown_item' as reason,
                date '2024-03-05' as business_dt, '' as file, 0 as row_no,
                '{"sls_trx_id": "T1", "item": "oil", "org_num": "us", "day_dt": "2024-03-05", "sls_qty": "1"}'
                as record)
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_decisions
      - input: ref('w_rtl_sls_trx_it_lc_dy_fs')
        rows:
          - {<<: *sale, row_id: 1, item: oil}
          - {<<: *sale, row_id: 2, item: oil, sls_qty: 2}
    expect:
      rows:
        - {row_id: null, reject_id: first, state: held}
        - {row_id: 1, reject_id: null, state: duplicate}
        - {row_id: 2, reject_id: null, state: held}

  - name: receipts_are_matched_copy_for_copy_with_or_without_a_document
    model: receipt_screened
    overrides:
      macros:
        <<: *sales
        declared:
          kind: transactions
          columns: [doc_num, item, org_num, day_dt, invrc_qty, doc_curr_code]
          attributes: [doc_num]
          local_measures: [invrc_qty]
          amounts: []
          document: doc_num
          required: []
        tonight:
          <<: *tonight
          stored:
            <<: *stored_members
            w_rtl_invrc_it_lc_dy_f: |
              (select *, 1 as prod_wid, 1 as org_wid, 5 as invrc_qty, 'USD' as doc_curr_code, 'N' as reversal_flg,
                0 as document_hash
              from (values (date '2024-03-05', 'D1'), (date '2024-03-04', null)) as fact (day_dt, doc_num))
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_decisions
      - input: ref('w_rtl_invrc_it_lc_dy_fs')
        format: sql
        rows: |
          select *, 'tea' as item, 'us' as org_num, 5 as invrc_qty, 'USD' as doc_curr_code, '' as file_name, 0 as row_no
          from (values
            (1, date '2024-03-05', 'D1'),
            (2, date '2024-03-05', 'D2'),
            (3, date '2024-03-04', null),
            (4, date '2024-03-04', null),
            (5, date '2024-03-05', 'D1')
          ) as sent (row_id, day_dt, doc_num)
    expect:
      rows: [{row_id: 1, state: duplicate}, {row_id: 3, state: duplicate}]

  - name: a_replacing_file_supersedes_the_held_sales_of_its_locations_and_days
    model: sales_screened
    overrides:
      macros:
        <<: *sales
        tonight:
          <<: *tonight
          files: {SALES: {mode: REPLACE}}
          stored:
            <<: *stored_members
            w_rtl_sls_trx_it_lc_dy_f: *loaded_sale
            rejects: |
              (select *, 'SALES' as interface, 'held' as state, 'unknown_item' as reason,
                date '2024-03-05' as business_dt, '' as file, 0 as row_no
              from (values
                ('named', '{"item": "oil", "org_num": "us", "day_dt": "2024-03-05"}'),
                ('named_and_now_known', '{"item": "jam", "org_num": "us", "day_dt": "2024-03-05"}'),
                ('other_day', '{"item": "oil", "org_num": "us", "day_dt": "2024-03-04"}'),
                ('other_location', '{"item": "oil", "org_num": "ca", "day_dt": "2024-03-05"}')
              ) as rejects (reject_id, record))
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_decisions
      # It equals the loaded sale, which under REPLACE is no resend.
      - input: ref('w_rtl_sls_trx_it_lc_dy_fs')
        rows: [{<<: *sale, row_id: 1}]
    expect:
      rows:
        - {reject_id: named, state: superseded, reason: replaced}
        - {reject_id: named_and_now_known, state: superseded, reason: replaced}
        - {reject_id: other_day, state: held, reason: unknown_item}
        - {reject_id: other_location, state: held, reason: unknown_item}

  - name: a_late_position_loads_unless_a_later_dated_one_has_come
    model: inventory_screened
    overrides:
      macros:
        <<: *stock
        tonight:
          <<: *tonight
          stored:
            <<: *stored_members
            inventory_open: |
              (select *, 1 as prod_wid
              from (values (1, date '2024-03-05'), (2, date '2024-03-04')) as fact (org_wid, sent_dt))
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_decisions
      - input: ref('w_rtl_inv_it_lc_dy_fs')
        format: sql
        rows: |
          select *, cast(null as varchar) as doc_curr_code
          from (values
            -- Older than the stored position.
            (1, '', 0, 'tea', 'us', date '2024-03-04'),
            -- Newer than the stored one. It starts tonight, so it needs only tonight's rate.
            (2, '', 0, 'tea', 'ca', date '2024-03-05'),
            -- Older than another of tonight's.
            (3, '', 0, 'jam', 'us', date '2024-03-05'),
            (4, '', 0, 'jam', 'us', date '2024-03-06'),
            -- Sent twice.
            (5, '', 0, 'jam', 'ca', date '2024-03-06'),
            (6, '', 0, 'jam', 'ca', date '2024-03-06')
          ) as sent (row_id, file_name, row_no, item, org_num, day_dt)
    expect:
      rows:
        - {row_id: 1, state: superseded, reason: newer_position}
        - {row_id: 3, state: superseded, reason: newer_position}
        - {row_id: 6, state: superseded, reason: newer_position}

  - name: a_held_position_loads_when_it_can_unless_a_newer_one_supersedes_it
    model: inventory_screened
    overrides:
      macros:
        <<: *stock
        tonight:
          <<: *tonight
          stored:
            rejects: |
              (select *, 'INVENTORY' as interface, 'held' as state, 'unknown_item' as reason,
                date '2024-03-05' as business_dt, '' as file, 0 as row_no
              from (values
                ('item_came', '{"item": "jam", "org_num": "us", "day_dt": "2024-03-05"}'),
                ('newer_loads', '{"item": "jam", "org_num": "ca", "day_dt": "2024-03-05"}'),
                ('newer_is_held', '{"item": "oil", "org_num": "us", "day_dt": "2024-03-05"}'),
                ('still_unknown', '{"item": "oil", "org_num": "ca", "day_dt": "2024-03-05"}')
              ) as rejects (reject_id, record))
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_decisions
      - input: ref('w_rtl_inv_it_lc_dy_fs')
        format: sql
        rows: |
          select *, date '2024-03-06' as day_dt, cast(null as varchar) as doc_curr_code
          from (values
            (1, '', 0, 'jam', 'ca'),
            (2, '', 0, 'oil', 'us')
          ) as sent (row_id, file_name, row_no, item, org_num)
    expect:
      rows:
        - {reject_id: item_came, row_id: null, state: loaded}
        - {reject_id: newer_loads, row_id: null, state: superseded}
        - {reject_id: newer_is_held, row_id: null, state: superseded}
        - {reject_id: still_unknown, row_id: null, state: held}
        - {reject_id: null, row_id: 2, state: held}

  - name: only_a_snapshot_that_holds_today_can_wait_for_what_it_lacks
    model: inventory_screened
    overrides:
      macros:
        <<: *stock
        # The real macro finds the subject in the model's folder, which a unit test does not have.
        backfill_span: {first_dt: date '2024-03-04', last_dt: date '2100-01-01'}
        history_days: |
          (select * from (values
            (date '2024-03-04', date '2024-03-04'),
            (date '2024-03-05', date '2100-01-01')
          ) as days (day_dt, holds_until))
    given:
      - *items
      - *locations
      - *days
      - *rates
      - *no_decisions
      - input: ref('w_rtl_inv_it_lc_dy_fs')
        format: sql
        rows: |
          select *, cast(null as varchar) as doc_curr_code
          from (values
            -- A later snapshot does not supersede an earlier one, but a second copy is not needed.
            (1, '', 0, 'tea', 'us', date '2024-03-04'),
            (2, '', 0, 'tea', 'us', date '2024-03-05'),
            (3, '', 0, 'tea', 'us', date '2024-03-05'),
            (4, '', 0, 'oil', 'us', date '2024-03-04'),
            (5, '', 0, 'oil', 'us', date '2024-03-05'),
            -- A snapshot needs the rate of its own day.
            (6, '', 0, 'tea', 'ca', date '2024-03-04')
          ) as sent (row_id, file_name, row_no, item, org_num, day_dt)
    expect:
      rows:
        - {row_id: 3, state: superseded, reason: newer_position}
        - {row_id: 4, state: rejected, reason: unknown_item}
        - {row_id: 5, state: held, reason: unknown_item}
        - {row_id: 6, state: rejected, reason: no_rate}
