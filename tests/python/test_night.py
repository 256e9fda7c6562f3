"""What an ordinary night does to facts, dimensions and aggregates."""

from datetime import date
from decimal import Decimal

import pytest

from shop import ITEMS, OPENING, STORES, calendar, day, item, rate, sale, stock, store

START_OF_TIME, END_OF_TIME = date(1900, 1, 1), date(2100, 1, 1)
RANGES = """select from_dt, to_dt, inv_soh_qty, inv_soh_cost_amt from dw.w_rtl_inv_it_lc_dy_f
    join dw.w_product_d on row_wid = prod_wid where item = '{}' order by from_dt"""


def test_a_reclassification_makes_a_version_and_is_listed(after_second):
    assert after_second.rows("""select effective_from_dt, effective_to_dt, current_flg, lvl6_prodcat_id
        from dw.w_product_d where item = '007' order by row_wid""") == [
        (START_OF_TIME, day(1), "N", "d1"),
        (day(2), END_OF_TIME, "Y", "d2"),
    ]
    assert after_second.rows("select member, reclass_dt, from_path, to_path from dw.reclassifications") == [
        ("007", day(2), "1 > V > G > d1 > c1 > s1", "1 > V > G > d2 > c2 > s2")
    ]
    assert "Reclassified: 1 at item level (007)" in after_second.output


def test_as_was_keeps_the_day_of_sale_and_as_is_moves_all_history(after_second):
    assert after_second.by_department("w_rtl_sls_dp_wk_a") == {"d1": 35, "d2": 1300}
    assert after_second.by_department("w_rtl_sls_dp_wk_cur_a") == {"d1": 20, "d2": 1315}
    assert after_second.rows("select day_dt, posted_dt from dw.w_rtl_sls_trx_it_lc_dy_f where sls_trx_id = 'e'") == [
        (day(1), day(2))
    ]


def test_a_reclassification_closes_and_opens_a_position(after_second):
    assert after_second.rows(RANGES.format("007")) == [(day(1), day(1), 5, 50), (day(2), END_OF_TIME, 5, 50)]
    assert after_second.by_department("w_rtl_inv_dp_wk_a", "inv_soh_qty") == {"d1": 6, "d2": 7}


def test_item_and_store_moving_together_move_closed_weeks_once(second):
    second.night(3, PRODUCT=ITEMS, ORGANIZATION=[store("1", "t2", "r2"), STORES[1]])
    assert second.by_department("w_rtl_sls_dp_rg_wk_cur_a") == {"d1": 1035, "d2": 300}
    assert second.by_department("w_rtl_inv_dp_wk_cur_a", "inv_soh_qty") == {"d1": 22, "d2": 4}
    assert second.by_department("w_rtl_inv_dp_wk_a", "inv_soh_qty") == {"d1": 17, "d2": 9}
    assert second.rows("""select distinct org_hier11_num from dw.w_rtl_sls_dp_rg_wk_cur_a
        join dw.w_int_org_dh on row_wid = org_dh_wid where sls_amt <> 0""") == [("r2",)]


@pytest.mark.scenario
def test_rates_round_per_row_revalue_stock_and_expire(shop):
    sales = [sale("x", "7", "2", 2, "0.0002"), sale("y", "7", "2", 2, "-0.0002"), sale("z", "7", "2", 1, 4)]
    shop.night(2, EXCH_RATE=[rate("0.25", day(2), END_DT=day(2))], SALES=sales)
    assert shop.rows("""select sls_amt, doc_curr_code from dw.w_rtl_sls_trx_it_lc_dy_f
        where sls_trx_id >= 'x' order by sls_trx_id""") == [
        (Decimal("0.0001"), "CAD"),
        (Decimal("-0.0001"), "CAD"),
        (2, "CAD"),
    ]
    shop.night(3, SALES=[sale("w", "7", "2", 3, 4)], PRODUCT=[ITEMS[0], item("7", "s2", "c2", "d2"), ITEMS[2]])
    assert shop.rows(RANGES.format("7")) == [
        (day(1), day(1), 8, 40),
        (day(2), day(2), 8, 20),
        (day(3), END_OF_TIME, 8, 20),
    ]
    assert shop.rejects == [("SALES", "held", "no_rate", 1)]


@pytest.mark.scenario
def test_held_rows_load_when_what_they_lack_arrives(shop):
    sales = [
        sale("i", "new", "1", 2, 1),
        sale("l", "7", "3", 2, 2),
        sale("r", "7", "1", 2, 2, DOC_CURR_CODE="eur"),
        sale("f", "7", "1", 3, 8),
        sale("o", "7", "1", -30, 16),
    ]
    output = shop.night(2, SALES=sales, INVENTORY=[stock("new", "1", 2, 9), stock("7", "3", 2, 1)])
    reasons = {reason for interface, _, reason, _ in shop.rejects if interface == "SALES"}
    assert reasons == {"unknown_item", "unknown_location", "no_rate", "future_date", "off_calendar"}
    assert "16.00" in output
    assert shop.sales == 330

    shop.night(
        3,
        PRODUCT=[*ITEMS, item("new", "s1", "c1", "d1")],
        ORGANIZATION=[*STORES, store("3", "t1", "r1")],
        EXCH_RATE=[rate("2", currency="EUR")],
        CALENDAR=[calendar(date(2023, 12, 3), [4], 12)[0] | {"MCAL_YEAR": 2023}],
        INVENTORY=[stock("7", "3", 3, 4)],
    )
    assert shop.sales == 361
    assert shop.rows(RANGES.format("new")) == [(day(3), END_OF_TIME, 9, 0)]
    assert shop.positions["7", "3"] == 4
    assert shop.rows("select state, sum(record_count) from ops.w_etl_rejected_records group by all order by all") == [
        ("loaded", 6),
        ("superseded", 1),
    ]


@pytest.mark.scenario
def test_late_and_repeated_positions(second):
    rows = [
        stock("7", "2", 1, 99),  # Night 2 has spoken of this pair since.
        stock("NA", "1", 2, 3),
        stock("007", "1", 3, 5, 50),  # Unchanged, and sent twice.
        stock("007", "1", 3, 5, 50),
    ]
    second.night(3, INVENTORY=rows)
    assert second.positions == {("007", "1"): 5, ("7", "2"): 6, ("NA", "1"): 3}
    assert second.rows(RANGES.format("NA"))[-1] == (day(3), END_OF_TIME, 3, 0)
    assert second.rows(RANGES.format("007"))[-1] == (day(2), END_OF_TIME, 5, 50)
    second.night(4, INVENTORY=[stock("007", "1", 2, 77), stock("NA", "1", 2, 3)])
    assert second.positions["007", "1"] == 5
    assert ("INVENTORY", "superseded", "newer_position", 3) in second.rejects


@pytest.mark.scenario
def test_holes_become_unassigned_nodes_and_ids_count_within_their_parent(empty):
    header = "ITEM,LVL4_PRODCAT_ID,LVL5_PRODCAT_ID,LVL6_PRODCAT_ID\n"
    files = {"PRODUCT": header + "007,1,1,10\n7,1,1,20\nNA,,,20\n", "ORGANIZATION": "ORG_NUM,CURR_CODE\n1,EUR\n2,eur\n"}
    empty.night(1, OPENING | files | {"RA_SRC_CURR_PARAM_G.dat": "VDATE|20240126"})
    assert empty.rows("""select item, lvl4_prodcat_uid, lvl4_prodcat_id, lvl4_prodcat_desc, lvl7_prodcat_id
        from dw.w_product_d where row_wid > 0 order by item""") == [
        ("007", "10~1~1", "1", "1", "Unassigned"),
        ("7", "20~1~1", "1", "1", "Unassigned"),
        ("NA", "Unassigned (department 20)", None, "Unassigned", "Unassigned"),
    ]
    assert empty.by_department("w_rtl_sls_dp_rg_wk_a") == {"10": 10, "20": 340}
    assert empty.value("select prime_currency_code from dw.w_rtl_curr_mcal_g") == "EUR"


@pytest.mark.scenario
def test_a_missing_member_keeps_its_parent_and_moves_with_it(shop):
    moved = [item("007", "s1", "c2", "d2", ITEM_DESC="Renamed"), ITEMS[2]]
    shop.night(2, PRODUCT=moved, SALES=[sale("r", "7", "1", 2, 3)])
    assert shop.rows("""select item, lvl6_prodcat_id, delete_flg, item_desc from dw.w_product_d
        where item in ('007', '7') order by item, row_wid""") == [
        ("007", "d1", "N", "Renamed"),
        ("007", "d2", "N", "Renamed"),
        ("7", "d1", "Y", "7"),
        ("7", "d2", "Y", "7"),
    ]
    assert shop.by_department("w_rtl_sls_dp_wk_cur_a") == {"d2": 333}


def test_the_calendar_gives_weeks_and_last_year(after_first):
    assert after_first.rows(f"""select wk_end_dt, mcal_week, mcal_period, ly_day_dt
        from dw.w_mcal_day_d where day_dt = '{day(3)}'""") == [(date(2024, 2, 3), 5, 2, date(2023, 1, 29))]
