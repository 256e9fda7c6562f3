anchors:
  - &tonight
    batch_id: 2
    files: {PRODUCT: {mode: FULL}}
    received: [product]
    stored: {}
  - &macros
    tonight: *tonight
    column_types:
      [item, item_desc, brand_name, lvl4_prodcat_uid, delete_flg, placeholder_flg, flag_batch_id,
       level_name, node_id, parent_id, local_id, node_desc]
    declared:
      interface: PRODUCT
      key: [item]
      columns: [item, item_desc, brand_name]
      levels: [{id: lvl4_prodcat_uid}]
  - &stored_items
    w_product_d: |
      (select *, 'Old' as item_desc, 'Acme' as brand_name, 'S1' as lvl4_prodcat_uid,
        'N' as placeholder_flg, 0 as flag_batch_id, 'Y' as current_flg
      from (values (1, 'tea', 'N'), (2, 'jam', 'N'), (3, 'rye', 'Y')) as items (row_wid, item, delete_flg))
  - &subclass {level_name: SUBCLASS, lvl5_prodcat_uid: C2, lvl6_prodcat_id: D2}
  - &nodes
    input: ref('known_product_nodes')
    rows:
      - {<<: *subclass, node_id: S1, lvl4_prodcat_uid: S1}
      - {<<: *subclass, node_id: S2, lvl4_prodcat_uid: S2}
  - &nothing_malformed {input: "source('loader', 'malformed')", rows: []}
  - &no_placeholders {input: "source('loader', 'placeholders')", rows: []}
  - &tea {item: tea, item_desc: New, parent_id: S2, delete_flg: "N"}

unit_tests:
  - name: an_items_parent_counts_within_its_own_parent_or_is_unassigned
    model: product_paths
    given:
      - input: source('stg', 'w_product_dts')
        rows:
          - {item: unique_id, lvl6_prodcat_id: "20", lvl5_prodcat_id: "1", lvl4_prodcat_id: "3", lvl4_prodcat_uid: S1}
          - {item: local_ids, lvl6_prodcat_id: "20", lvl5_prodcat_id: "1", lvl4_prodcat_id: "3"}
          - {item: same_ids_elsewhere, lvl6_prodcat_id: "30", lvl5_prodcat_id: "1", lvl4_prodcat_id: "3"}
          - {item: no_subclass, lvl6_prodcat_id: "20", lvl5_prodcat_uid: C1}
          - {item: no_class, lvl6_prodcat_id: "20"}
          - {item: nothing}
    expect:
      rows:
        - {item: unique_id, subclass_node: S1}
        - {item: local_ids, subclass_node: 20~1~3}
        - {item: same_ids_elsewhere, subclass_node: 30~1~3}
        - {item: no_subclass, subclass_node: Unassigned (class C1)}
        - {item: no_class, subclass_node: Unassigned (department 20)}
        - {item: nothing, subclass_node: Unassigned}

  - name: a_blank_level_is_an_unassigned_node_under_its_parent
    model: w_prod_cat_dhs
    overrides:
      macros:
        level_columns: ["* exclude (subclass_node, class_node, department_node, group_node, division_node, company_node)"]
    given:
      - {input: "source('stg', 'w_prod_cat_dhs_dat')", rows: []}
      - input: ref('product_paths')
        format: sql
        rows: |
          select 'N' as delete_flg, 'S1' as subclass_node, 'Unassigned (department 20)' as class_node,
            '20' as department_node, 'G' as group_node, 'V' as division_node, '1' as company_node,
            'S1' as lvl4_prodcat_uid, null as lvl4_prodcat_id, 'Teas' as lvl4_prodcat_desc,
            null as lvl5_prodcat_uid, null as lvl5_prodcat_id, null as lvl5_prodcat_desc,
            '20' as lvl6_prodcat_id, null as lvl6_prodcat_desc, 'G' as lvl7_prodcat_id, null as lvl7_prodcat_desc,
            'V' as lvl8_prodcat_id, null as lvl8_prodcat_desc, '1' as top_prodcat_id, 'Acme' as top_prodcat_desc
    expect:
      rows:
        - {level_name: COMPANY, node_id: "1", parent_id: null, node_desc: Acme}
        - {level_name: DIVISION, node_id: V, parent_id: "1", node_desc: null}
        - {level_name: GROUP, node_id: G, parent_id: V, node_desc: null}
        - {level_name: DEPARTMENT, node_id: "20", parent_id: G, node_desc: null}
        - {level_name: CLASS, node_id: Unassigned (department 20), parent_id: "20", node_desc: Unassigned}
        - {level_name: SUBCLASS, node_id: S1, parent_id: Unassigned (department 20), node_desc: Teas}

  - name: a_missing_node_is_flagged_and_moves_with_its_parent
    model: known_product_nodes
    overrides:
      macros:
        <<: *macros
        tonight:
          <<: *tonight
          stored:
            w_prod_cat_dh: |
              (select *, '' as local_id, '' as node_desc, 'N' as delete_flg, 'Y' as current_flg
              from (values
                (1, 'DEPARTMENT', 'D1', 'Unassigned'), (2, 'CLASS', 'C1', 'D1'), (3, 'SUBCLASS', 'S1', 'C1')
              ) as nodes (row_wid, level_name, node_id, parent_id))
    given:
      - *nothing_malformed
      - input: ref('w_prod_cat_dhs')
        rows:
          - {level_name: DEPARTMENT, node_id: D2, parent_id: Unassigned}
          - {level_name: CLASS, node_id: C1, parent_id: D2}
    expect:
      rows:
        - {level_name: DEPARTMENT, node_id: D1, lvl6_prodcat_id: D1, delete_flg: "Y"}
        - {level_name: DEPARTMENT, node_id: D2, lvl6_prodcat_id: D2, delete_flg: "N"}
        - {level_name: CLASS, node_id: C1, lvl6_prodcat_id: D2, delete_flg: "N"}
        - {level_name: SUBCLASS, node_id: S1, lvl6_prodcat_id: D2, delete_flg: "Y"}
        # This branch is always there, for members that come with no parent.
        - {level_name: COMPANY, node_id: Unassigned, lvl6_prodcat_id: null, delete_flg: "N"}
        - {level_name: DIVISION, node_id: Unassigned, lvl6_prodcat_id: null, delete_flg: "N"}
        - {level_name: GROUP, node_id: Unassigned, lvl6_prodcat_id: null, delete_flg: "N"}
        - {level_name: DEPARTMENT, node_id: Unassigned, lvl6_prodcat_id: Unassigned, delete_flg: "N"}
        - {level_name: CLASS, node_id: Unassigned, lvl6_prodcat_id: Unassigned, delete_flg: "N"}
        - {level_name: SUBCLASS, node_id: Unassigned, lvl6_prodcat_id: Unassigned, delete_flg: "N"}

  - name: a_missing_item_is_flagged_until_it_returns_and_moves_with_its_parent
    model: known_items
    overrides:
      macros: &with_stored_items
        <<: *macros
        tonight: {<<: *tonight, stored: *stored_items}
    given:
      - *nodes
      - *nothing_malformed
      - *no_placeholders
      - input: ref('w_product_ds')
        rows: [*tea, {<<: *tea, item: rye}]
    expect:
      rows:
        - {item: tea, item_desc: New, delete_flg: "N", lvl4_prodcat_uid: S2, lvl6_prodcat_id: D2}
        - {item: jam, item_desc: Old, delete_flg: "Y", lvl4_prodcat_uid: S1, lvl6_prodcat_id: D2}
        - {item: rye, item_desc: New, delete_flg: "N", lvl4_prodcat_uid: S2, lvl6_prodcat_id: D2}

  - name: a_rejected_row_is_no_deletion
    model: known_items
    overrides: {macros: *with_stored_items}
    given:
      - *nodes
      - *no_placeholders
      - {input: ref('w_product_ds'), rows: [{<<: *tea, item: oil}]}
      - input: source('loader', 'malformed')
        rows: [{interface: PRODUCT, item: jam}, {interface: SALES, item: tea}]
    expect:
      rows:
        - {item: oil, delete_flg: "N"}
        - {item: tea, delete_flg: "Y"}
        - {item: jam, delete_flg: "N"}
        - {item: rye, delete_flg: "Y"}

  - name: nobody_is_deleted_when_a_rejected_rows_key_is_unreadable
    model: known_items
    overrides: {macros: *with_stored_items}
    given:
      - *nodes
      - *no_placeholders
      - {input: ref('w_product_ds'), rows: [*tea]}
      - {input: "source('loader', 'malformed')", rows: [{interface: PRODUCT, item: null}]}
    expect:
      rows: [{item: tea, delete_flg: "N"}, {item: jam, delete_flg: "N"}, {item: rye, delete_flg: "Y"}]

  - name: a_delta_file_changes_only_the_items_and_columns_that_it_names
    model: known_items
    overrides:
      macros:
        <<: *macros
        tonight:
          <<: *tonight
          files: {PRODUCT: {mode: DELTA, columns: [item, item_desc]}}
          stored: *stored_items
    given:
      - *nodes
      - *nothing_malformed
      - *no_placeholders
      - {input: ref('w_product_ds'), rows: [{<<: *tea, parent_id: Unassigned}]}
    expect:
      rows:
        - {item: tea, item_desc: New, brand_name: Acme, lvl4_prodcat_uid: S1, delete_flg: "N"}
        - {item: jam, item_desc: Old, brand_name: Acme, lvl4_prodcat_uid: S1, delete_flg: "N"}
        - {item: rye, item_desc: Old, brand_name: Acme, lvl4_prodcat_uid: S1, delete_flg: "Y"}

  - name: versions_leave_no_gap_and_items_and_nodes_are_numbered_apart
    model: product_versions
    given:
      - input: ref('product_history')
        rows:
          - &first {level_name: MEMBER, node_id: tea, batch_id: 1, dbt_valid_from: 2024-03-01, dbt_valid_to: 2024-03-06}
          - {<<: *first, batch_id: 2, dbt_valid_from: 2024-03-06, dbt_valid_to: null}
          - {<<: *first, level_name: SUBCLASS, dbt_valid_to: null}
    expect:
      rows:
        - {is_item: true, row_wid: 1, effective_from_dt: 1900-01-01, effective_to_dt: 2024-03-05, current_flg: "N"}
        - {is_item: true, row_wid: 2, effective_from_dt: 2024-03-06, effective_to_dt: 2100-01-01, current_flg: "Y"}
        - {is_item: false, row_wid: 1, effective_from_dt: 1900-01-01, effective_to_dt: 2100-01-01, current_flg: "Y"}
        - {is_item: true, row_wid: -1, effective_from_dt: 1900-01-01, effective_to_dt: 2100-01-01, current_flg: "Y"}
        - {is_item: false, row_wid: -1, effective_from_dt: 1900-01-01, effective_to_dt: 2100-01-01, current_flg: "Y"}

  - name: an_items_versions_differ_only_in_their_ancestors
    model: w_product_d
    overrides: {macros: *macros}
    given:
      - input: ref('product_versions')
        format: sql
        rows: |
          select *, true as is_item, 1 as from_batch_id, 9 as to_batch_id, '' as current_flg,
            date '1900-01-01' as effective_from_dt, date '2100-01-01' as effective_to_dt
          from (values (1, 'tea', 'S1'), (2, 'tea', 'S2'), (-1, null, null)) as t (row_wid, node_id, lvl4_prodcat_uid)
      - input: ref('known_items')
        rows: [{item: tea, item_desc: New, delete_flg: "Y"}]
      - {input: "source('ops', 'batches')", rows: []}
      - input: ref('w_prod_cat_dh')
        rows:
          - {level_name: SUBCLASS, node_id: S1, subclass_wid: 10, from_batch_id: 1, to_batch_id: 9}
          - {level_name: SUBCLASS, node_id: S2, subclass_wid: 20, from_batch_id: 1, to_batch_id: 9}
    expect:
      rows:
        - {row_wid: 1, scd1_wid: 1, item_desc: New, delete_flg: "Y", subclass_wid: 10}
        - {row_wid: 2, scd1_wid: 1, item_desc: New, delete_flg: "Y", subclass_wid: 20}
        - {row_wid: -1, scd1_wid: -1, item_desc: Not Known Yet, delete_flg: "N", subclass_wid: -1}
