"""The reporting views, across a mid-week reclassification and a year of 53 weeks."""

from datetime import date

import pytest

from shop import ITEMS, OPENING, SECOND, calendar, day, rate, sale, store

# Night 3 is the Sunday that starts fiscal week 5, and night 9 its Saturday. Last year had 53 weeks.
WEEK = f"wk_end_dt = '{day(9)}'"
LAST_YEAR = [row | {"MCAL_YEAR": 2023} for row in calendar(date(2022, 12, 25), (4, 5, 44))]


@pytest.mark.scenario
def test_the_views_agree_with_sums_done_by_hand(empty):
    stores = [store("1", "t1", "r1", OPEN_DT="2020-01-01"), store("2", "t2", "r2", "CAD", OPEN_DT="2023-06-01")]
    sales = [
        sale("ly", "007", "1", 3 - 364, 50),
        sale("ly later in the week", "007", "1", 5 - 364, 7),
        sale("ly fiscal", "007", "1", 3 - 371, 30),
        sale("a", "007", "1", 3, 60, 2, SLS_PROFIT_AMT_LCL=20, SLS_DISC_AMT_LCL=5),
        sale("b", "7", "2", 3, 40, RET_QTY=1, RET_AMT_LCL=10),
    ]
    files = dict(CALENDAR=LAST_YEAR + calendar(), ORGANIZATION=stores, EXCH_RATE=[rate("0.5")], PRODUCT=ITEMS)
    empty.night(3, OPENING | files, SALES=sales)
    moved = [store("1", "t2", "r2", OPEN_DT="2020-01-01"), stores[1]]
    late_line, new_basket = sale("a", "NA", "1", 3, 8), sale("a", "007", "1", 4, 15)
    empty.night(4, PRODUCT=SECOND["PRODUCT"], ORGANIZATION=moved, SALES=[late_line, new_basket])

    def rows(view, columns):
        return empty.rows(f"select {columns} from rpt.{view} where {WEEK} order by all")

    assert rows("weekly_trading", "location, region, dept, net_sales, margin, ly_net_sales, ly_fiscal_net_sales") == [
        ("1", "r2", "d2", 83, 20, 50, 30),
        ("2", "r2", "d1", 15, 0, 0, 0),
    ]
    assert rows("daily_store_trading", "day_dt, location, net_sales, baskets, ly_baskets") == [
        (day(3), "1", 68, 1, 1),
        (day(3), "2", 15, 1, 0),
        (day(4), "1", 15, 1, 0),
    ]
    assert rows("weekly_store_trading", "location, net_sales, baskets") == [("1", 83, 2), ("2", 15, 1)]
    assert rows("like_for_like", "dept, store_count, net_sales, ly_net_sales, growth") == [
        ("d2", 1, 83, 50, pytest.approx(0.66))
    ]
    assert rows("as_was_and_as_is", "dept, as_was_net_sales, as_is_net_sales") == [("d1", 75, 15), ("d2", 23, 83)]
    # Four units in two days is fourteen a week.
    assert rows("weekly_stock", "location, dept, stock_units, net_units, weeks_of_cover, sell_through") == [
        ("1", "d2", 7, 4, pytest.approx(0.5), pytest.approx(4 / 11)),
        ("2", "d1", 8, 0, None, 0),
    ]
    assert [row for row in rows("stock_on_date", "item, day_dt, dept, stock_units") if row[0] == "007"] == [
        ("007", day(3), "d1", 5),
        ("007", day(4), "d2", 5),
    ]
    assert rows("finance_tie_out", "posted_dt, location, doc_curr_code, sls_amt_lcl, sls_amt") == [
        (day(3), "1", "USD", 147, 147),
        (day(3), "2", "CAD", 40, 20),
        (day(4), "1", "USD", 23, 23),
    ]
    assert empty.value("select sum(sls_disc_amt) from dw.w_rtl_sls_dp_wk_cur_a") == 5


@pytest.mark.scenario
def test_a_replaced_basket_stops_counting(shop):
    kept_in_part = sale("a", "7", "1", 1, 3)
    shop.night(2, {"SALES.csv.ctx": "#MODE#REPLACE#"}, SALES=[kept_in_part])
    assert shop.rows("select location, baskets from rpt.daily_store_trading order by all") == [("1", 1), ("2", 1)]
