models:
  - name: as_was_and_as_is
    description: "Net sales by week and department, under the hierarchy of the day of sale beside today's."
    columns:
      - &wk_end_dt {name: wk_end_dt, description: Last day of the fiscal week.}
      - &dept {name: dept, description: Department.}
      - &dept_name {name: dept_name, description: Name of the department.}
      - {name: as_was_net_sales, description: Net sales under the hierarchy of the day of sale.}
      - {name: as_is_net_sales, description: Net sales under today's hierarchy.}

  - name: daily_store_trading
    description: >
      Net sales, margin and baskets by day and location against last year. A basket has no one department.
    columns:
      - &day_dt {name: day_dt, description: The day.}
      - *wk_end_dt
      - &location {name: location, description: Location number.}
      - &loc_name {name: loc_name, description: Name of the location.}
      - &region {name: region, description: Region.}
      - &region_name {name: region_name, description: Name of the region.}
      - &net_units {name: net_units, description: Units sold less units returned.}
      - &net_sales {name: net_sales, description: "Sales less returns, without tax."}
      - &margin {name: margin, description: "Profit on sales less that on returns, as sent or from the cost. Null if a line has neither."}
      - &ly_net_units {name: ly_net_units, description: net_units 364 days before.}
      - &ly_net_sales {name: ly_net_sales, description: net_sales 364 days before.}
      - &ly_margin {name: ly_margin, description: margin 364 days before.}
      - &ly_fiscal_net_units {name: ly_fiscal_net_units, description: net_units in last year's week with the same number.}
      - &ly_fiscal_net_sales {name: ly_fiscal_net_sales, description: net_sales in last year's week with the same number.}
      - &ly_fiscal_margin {name: ly_fiscal_margin, description: margin in last year's week with the same number.}
      - &baskets {name: baskets, description: "Different transactions, returns too."}
      - &ly_baskets {name: ly_baskets, description: baskets 364 days before.}
      - &ly_fiscal_baskets {name: ly_fiscal_baskets, description: baskets in last year's week with the same number.}

  - name: daily_trading
    description: >
      Net sales and margin by day, location and department against last year, all under today's hierarchy.
    columns:
      - *day_dt
      - *wk_end_dt
      - *location
      - *loc_name
      - *region
      - *region_name
      - *dept
      - *dept_name
      - *net_units
      - *net_sales
      - *margin
      - *ly_net_units
      - *ly_net_sales
      - *ly_margin
      - *ly_fiscal_net_units
      - *ly_fiscal_net_sales
      - *ly_fiscal_margin

  - name: finance_tie_out
    description: "What each night posted for each location, in each currency of sale and in the primary one."
    columns:
      - {name: posted_dt, description: Business date of the night that loaded the row.}
      - *wk_end_dt
      - *location
      - *loc_name
      - {name: doc_curr_code, description: Currency of the _lcl amounts.}
      - {name: sls_amt_lcl, description: "Sales without tax, in doc_curr_code."}
      - {name: sls_amt, description: "Sales without tax, in the primary currency."}
      - {name: sls_tax_amt_lcl, description: "Tax on the sales, in doc_curr_code."}
      - {name: sls_tax_amt, description: "Tax on the sales, in the primary currency."}
      - {name: ret_amt_lcl, description: "Returns without tax, as a positive number, in doc_curr_code."}
      - {name: ret_amt, description: "Returns without tax, as a positive number, in the primary currency."}
      - {name: ret_tax_amt_lcl, description: "Tax on the returns, in doc_curr_code."}
      - {name: ret_tax_amt, description: "Tax on the returns, in the primary currency."}

  - name: like_for_like
    description: Trading by week and department in the stores that were open both on the day and 364 days before it.
    columns:
      - *wk_end_dt
      - *dept
      - *dept_name
      - {name: store_count, description: Stores that count on any day of the week.}
      - *net_units
      - *ly_net_units
      - *net_sales
      - *ly_net_sales
      - *margin
      - *ly_margin
      - {name: growth, description: "Net sales over last year, less one."}

  - name: stock_on_date
    description: >
      Each item's stock at each location on any day, under that day's hierarchy. Filter it by day or week.
    columns:
      - *day_dt
      - *wk_end_dt
      - {name: item, description: Item number.}
      - {name: item_desc, description: Name of the item.}
      - *dept
      - *dept_name
      - *location
      - *loc_name
      - &stock_units {name: stock_units, description: Units on hand at the close.}
      - &stock_cost {name: stock_cost, description: The same at cost.}
      - &stock_retail {name: stock_retail, description: The same at retail.}
      - {name: in_transit_units, description: Units in transit.}
      - {name: is_stranded, description: "True if the item is deleted by then, or the location closed or dropped."}

  - name: weekly_stock
    description: >
      Closing stock, weeks of cover and sell-through by week, location and department, all under today's hierarchy.
    columns:
      - *wk_end_dt
      - *location
      - *loc_name
      - *region
      - *region_name
      - *dept
      - *dept_name
      - *stock_units
      - *stock_cost
      - *stock_retail
      - *net_units
      - {name: weeks_of_cover, description: Stock over the week's rate of sale. Null if nothing sold or stock is negative.}
      - {name: sell_through, description: Net units over net units plus closing stock. Null if either is negative.}
      - {name: stranded_units, description: "Units of deleted items, or in a closed or dropped location. Not in stock_units."}
      - {name: stranded_cost, description: The same at cost.}
      - {name: stranded_retail, description: The same at retail.}

  - name: weekly_store_trading
    description: Trading by week and location. An open week is set against the same days of last year's.
    columns:
      - *wk_end_dt
      - *location
      - *loc_name
      - *region
      - *region_name
      - *net_units
      - *ly_net_units
      - *ly_fiscal_net_units
      - *net_sales
      - *ly_net_sales
      - *ly_fiscal_net_sales
      - *margin
      - *ly_margin
      - *ly_fiscal_margin
      - *baskets
      - *ly_baskets
      - *ly_fiscal_baskets

  - name: weekly_trading
    description: "Trading by week, location and department. An open week is set against the same days of last year's."
    columns:
      - *wk_end_dt
      - *location
      - *loc_name
      - *region
      - *region_name
      - *dept
      - *dept_name
      - *net_units
      - *ly_net_units
      - *ly_fiscal_net_units
      - *net_sales
      - *ly_net_sales
      - *ly_fiscal_net_sales
      - *margin
      - *ly_margin
      - *ly_fiscal_margin
