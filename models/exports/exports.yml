models:
  - name: rap_intf_run_status
    description: "One row per export and run. A run's id is its batch, so ids only grow, across an undo too."
    data_tests:
      - one_row_per: {arguments: {key: [intf_name, run_id]}}
    columns:
      - {name: batch_id, description: The batch that last wrote the row.}
      - {name: intf_name, description: "The export table's name, in capitals."}
      - &run_id {name: run_id, description: The export run. See rap_intf_run_status.}
      - {name: business_dt, description: The business date.}
      - {name: row_count, description: Rows in the run.}
      - {name: load_type, description: full replaces what a consumer holds; incremental overwrites it by key.}

  - name: w_pds_calendar_d
    description: >
      Every day of the calendar. A week is named by its last day; the other ids start with their year, to be unique.
    data_tests:
      - one_row_per: {arguments: {key: [run_id, day]}}
    columns:
      - *run_id
      - {name: day, description: The day.}
      - {name: week, description: Last day of its fiscal week.}
      - {name: month, description: "Fiscal year and period, as 202401."}
      - {name: quarter, description: "Fiscal year and quarter, as 20241."}
      - {name: half, description: "Fiscal year and half, as 20241."}
      - {name: year, description: Fiscal year.}

  - name: w_pds_inv_it_lc_wk_a
    description: "All of today's positions for active members: on hand plus in transit."
    data_tests:
      - one_row_per: {arguments: {key: [run_id, item, location]}}
    columns:
      - *run_id
      - &item {name: item, description: Item number.}
      - &location {name: location, description: Location number.}
      - &eow_date {name: eow_date, description: Last day of the fiscal week.}
      - {name: clear_ind, description: Y if the stock is on clearance.}
      - {name: inventory_units, description: Units on hand and in transit.}
      - {name: inventory_cost, description: The same at cost.}
      - {name: inventory_retail, description: The same at retail.}

  - name: w_pds_organization_d
    description: Every active location under today's hierarchy.
    data_tests:
      - one_row_per: {arguments: {key: [run_id, location]}}
    columns:
      - *run_id
      - *location
      - {name: loc_name, description: Name of the location.}
      - {name: loc_type, description: "S store, W warehouse, E external."}
      - {name: district, description: District.}
      - {name: district_name, description: Name of the district.}
      - {name: region, description: Region.}
      - {name: region_name, description: Name of the region.}
      - {name: area, description: Area.}
      - {name: area_name, description: Name of the area.}
      - {name: chain, description: Chain.}
      - {name: chain_name, description: Name of the chain.}
      - &company {name: company, description: Company.}
      - &company_name {name: company_name, description: Name of the company.}

  - name: w_pds_product_d
    description: Every active item under today's hierarchy.
    data_tests:
      - one_row_per: {arguments: {key: [run_id, item]}}
    columns:
      - *run_id
      - *item
      - {name: item_desc, description: Name of the item.}
      - {name: subclass_id, description: Subclass.}
      - {name: subclass_name, description: Name of the subclass.}
      - {name: class_id, description: Class.}
      - {name: class_name, description: Name of the class.}
      - {name: dept, description: Department.}
      - {name: dept_name, description: Name of the department.}
      - {name: group_no, description: Group.}
      - {name: group_name, description: Name of the group.}
      - {name: division, description: Division.}
      - {name: division_name, description: Name of the division.}
      - *company
      - *company_name

  - name: w_pds_sls_it_lc_wk_a
    description: >
      The whole totals of each item, location and week that changed. Cost is unknown until profit has been sent.
    data_tests:
      - one_row_per: {arguments: {key: [run_id, item, location, eow_date]}}
    columns:
      - *run_id
      - *item
      - *location
      - *eow_date
      - {name: sales_reg_units, description: Regular sales in units.}
      - {name: sales_reg_retail, description: Regular sales without tax.}
      - {name: sales_reg_cost, description: Regular sales less their profit. Null until profit has been sent.}
      - {name: sales_pro_units, description: Promotion sales in units.}
      - {name: sales_pro_retail, description: Promotion sales without tax.}
      - {name: sales_pro_cost, description: Promotion sales less their profit. Null until profit has been sent.}
      - {name: sales_clr_units, description: Clearance sales in units.}
      - {name: sales_clr_retail, description: Clearance sales without tax.}
      - {name: sales_clr_cost, description: Clearance sales less their profit. Null until profit has been sent.}
      - {name: returns_reg_units, description: Regular returns in units.}
      - {name: returns_reg_retail, description: Regular returns without tax.}
      - {name: returns_reg_cost, description: Regular returns less their profit. Null until profit has been sent.}
      - {name: returns_pro_units, description: Promotion returns in units.}
      - {name: returns_pro_retail, description: Promotion returns without tax.}
      - {name: returns_pro_cost, description: Promotion returns less their profit. Null until profit has been sent.}
      - {name: returns_clr_units, description: Clearance returns in units.}
      - {name: returns_clr_retail, description: Clearance returns without tax.}
      - {name: returns_clr_cost, description: Clearance returns less their profit. Null until profit has been sent.}
