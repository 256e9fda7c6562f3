"""The reporting views, across a mid-week reclassification and a year of 53 weeks."""

from datetime import date

import pytest

from shop import ITEMS, OPENING, SECOND, calendar, day, item, rate, sale, stock, store, write_zip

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
        *(sale("nothing", "007", "1", 4 - days, 0, 0) for days in (364, 371)),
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
        ("1", "r2", "d2", 83, None, 50, 30),
        ("2", "r2", "d1", 15, None, 0, 0),
    ]
    assert rows("daily_store_trading", "day_dt, location, net_sales, baskets, ly_baskets") == [
        (day(3), "1", 68, 1, 1),
        (day(3), "2", 15, 1, 0),
        (day(4), "1", 15, 1, 1),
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


@pytest.mark.parametrize(
    "query",
    [
        "select count(margin) + count(ly_net_sales) + count(ly_fiscal_margin) from rpt.daily_trading",
        "select count(margin) + count(ly_baskets) from rpt.weekly_store_trading",
        "select count(stock_retail) + count(stranded_retail) from rpt.weekly_stock",
        "select count(stock_retail) + count(in_transit_units) from rpt.stock_on_date",
        "select count(sls_tax_amt) + count(ret_tax_amt_lcl) from rpt.finance_tie_out",
        "select count(sls_profit_amt) + count(sls_disc_amt) from rpt.store_sales_live",
    ],
)
def test_what_was_never_sent_is_null(after_first, query):
    assert after_first.value(query) == 0


def cost(item, store, night, amount, supplier="a"):
    return dict(ITEM=item, ORG_NUM=store, DAY_DT=day(night), SUPPLIER_NUM=supplier, BASE_COST_AMT_LCL=amount)


@pytest.mark.scenario
def test_margin_comes_from_the_profit_or_else_from_the_cost_of_the_day(shop):
    def margins():
        found = shop.rows("select day_dt, location, dept, margin from rpt.daily_trading where net_sales <> 0")
        return {(when, *place): margin for when, *place, margin in found}

    items = [item("007", "s1", "c1", "d1", PRIMARY_SUPP="b"), *ITEMS[1:]]
    costs = [cost("007", "1", 2, 1), cost("007", "1", 2, 3, "b"), cost("7", "2", 2, 8)]
    sales = [sale("d", "007", "1", 2, 20, 2), sale("e", "7", "2", 2, 30, 1, RET_QTY=2, RET_AMT_LCL=50)]
    with_profit = [sale("f", "NA", "1", 2, 9, SLS_PROFIT_AMT_LCL=4), sale("g", "NA", "1", 2, 9, SLS_PROFIT_AMT_LCL="")]
    shop.night(2, PRODUCT=items, COST=costs, SALES=None, SALES_1=sales, SALES_2=with_profit)
    unknown = dict.fromkeys([(day(1), "1", "d1"), (day(1), "1", "d2"), (day(1), "2", "d1")])
    assert margins() == unknown | {(day(2), "1", "d1"): 14, (day(2), "2", "d1"): -6, (day(2), "1", "d2"): 4}
    assert shop.rows("select margin from rpt.weekly_store_trading") == [(None,), (None,)]

    # The first night's costs come as history. Then 007 moves, with a late sale, and a dearer cost from tonight.
    past = [cost("007", "1", 1, 2), cost("7", "2", 1, 10), cost("NA", "1", 1, 100)]
    shop.cli("backfill", write_zip(shop.folder / "costs.zip", {"COST": past}))
    moved = [item("007", "s2", "c2", "d2", PRIMARY_SUPP="b"), *ITEMS[1:]]
    shop.night(3, PRODUCT=moved, COST=[cost("007", "1", 3, 9, "b")], SALES=[sale("h", "007", "1", 2, 10)])
    assert margins() == {
        (day(1), "1", "d2"): 8 + 200,
        (day(1), "2", "d1"): 15,
        (day(2), "1", "d2"): 14 + 4 + 7,
        (day(2), "2", "d1"): -6,
    }
    assert shop.rows("select location, margin from rpt.weekly_store_trading order by 1") == [("1", 233), ("2", 9)]
    shop.cli("verify")


@pytest.mark.scenario
def test_stock_that_is_unknown_negative_or_stranded_gives_no_ratio(empty):
    stores = [store(number, "t1", "r1", OPEN_DT="2020-01-01") for number in "12345"]
    sales = [sale("a", "7", number, night, 10) for number in "12345" for night in (2, 2 - 364)]
    positions = [stock("7", number, 2, units) for number, units in (("1", 3), ("2", 4), ("3", 5), ("4", -1))]
    files = dict(CALENDAR=LAST_YEAR + calendar(), ORGANIZATION=stores, SALES=sales)
    empty.night(2, OPENING | files, INVENTORY=[*positions, stock("007", "1", 2, 6)])
    sales = [sale("b", "7", number, night, 10) for number in "12345" for night in (3, 3 - 364)]
    left = [stores[0], stores[2] | {"CLOSE_DT": day(2)}, *stores[3:]]
    output = empty.night(3, ORGANIZATION=left, PRODUCT=ITEMS[1:], SALES=sales)

    def stock_of(night):
        return empty.rows(f"""select stock_units, stranded_units, sell_through from rpt.weekly_stock
            where wk_end_dt = '{day(night)}' order by location""")

    assert stock_of(2) == [(9, 0, 0.1), (4, 0, 0.2), (0, 5, None), (-1, 0, None), (None, None, None)]
    assert stock_of(9) == [(3, 6, 0.25), (0, 4, None), (0, 5, None), (-1, 0, None), (None, None, None)]
    assert empty.rows("select store_count from rpt.like_for_like where growth = 0 order by wk_end_dt") == [
        (5,),
        (3,),
    ]
    for words in (
        "Deleted: 1 at item level (007)",
        "Deleted: 1 at location level (2)",
        "Location 2 is dropped, and still has 4 units",
        "Location 3 is closed, and still has 5 units",
        "Deleted items (1, such as 007) still have 6 units",
    ):
        assert words in output


@pytest.mark.scenario
def test_a_later_file_with_a_column_says_nothing_of_earlier_rows(shop):
    shop.night(2, SALES=[sale("d", "NA", "1", 2, 10, DOC_CURR_CODE="GBP")])
    shop.night(
        3,
        EXCH_RATE=[rate(2, currency="GBP")],
        SALES=[sale("e", "7", "1", 3, 5, SLS_PROFIT_AMT_LCL=1)],
        INVENTORY=[stock("007", "1", 3, 5, 50, INV_SOH_RTL_AMT_LCL=70)],
    )
    assert shop.rows(f"select net_sales, margin from rpt.daily_trading where day_dt = '{day(2)}'") == [(20, None)]
    assert shop.rows(f"select stock_retail from rpt.weekly_stock where {WEEK} order by 1") == [(70,), (None,), (None,)]
