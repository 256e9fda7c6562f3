"""Nights, history, intraday and replay agree on what is already loaded, and damage is stopped on its way in."""

import pytest

from dayclose.batch.history_plan import stray_end
from shop import (
    ITEMS,
    OPENING,
    SECOND,
    STORES,
    as_csv,
    calendar,
    day,
    item,
    rate,
    sale,
    stock,
    store,
    write_zip,
)

LIVE = "select coalesce(sum(sls_amt), 0) from rpt.sales_live"
MASTERS = dict(CALENDAR=calendar(), PRODUCT=ITEMS, ORGANIZATION=STORES[:1])
BARCODE = 95012345678900


def till(shop, *rows, code=0):
    shop.count += 1
    (path := shop.folder / f"till_{shop.count}.csv").write_text(as_csv(list(rows)))
    return shop.cli("intraday", path, code=code)


def history(shop, files):
    return write_zip(shop.folder / "RAP_DATA_HIST.zip", files)


@pytest.mark.parametrize(
    ("rows_by_day", "is_stray"),
    [
        ({1: 100, 2: 100, 3: 100, 368: 1}, True),
        ({1: 1, 2: 1, 368: 1}, True),
        ({1: 100, 2: 100, 9: 2}, True),
        ({1: 100, 2: 100, 3: 1}, False),
        ({1: 100, 8: 100, 15: 100, 29: 100}, False),
        ({-400: 1, 1: 100, 2: 100}, False),
    ],
)
def test_which_last_days_of_a_history_are_strays(rows_by_day, is_stray):
    assert bool(stray_end([dict(day_dt=str(day(n)), row_count=rows) for n, rows in rows_by_day.items()])) == is_stray


def test_a_stray_date_moves_neither_the_business_date_nor_the_stock(empty):
    sales = [sale(f"t{n}", "7", "1", n % 3, 1) for n in range(60)]
    output = empty.cli("backfill", history(empty, MASTERS | {"SALES": [*sales, sale("x", "7", "1", 60, 1)]}), code=1)
    assert f"--to {day(2)}" in output
    positions = [stock(f"i{n}", "1", night, 1) for n in range(101) for night in (-7, 0)] + [stock("7", "1", -3, 1)]
    assert f"only 1 rows for {day(-3)}" in empty.cli(
        "backfill", history(empty, MASTERS | {"INVENTORY": positions}), code=1
    )


def test_check_dry_runs_a_history_in_a_home_with_an_odd_path(shop):
    shop.home = shop.home.rename(shop.folder / "item=prod")
    before = {path: path.read_bytes() for path in shop.home.rglob("*") if path.is_file()}
    rows = [sale("h", "7", "1", -5, 1), sale("i", "new", "1", -5, 2), sale("j", "7", "1", -5, "x")]
    output = shop.cli("check", history(shop, {"SALES": rows, "SALES.csv.ctx": "#REJECTLIMIT#1"}))
    assert all(words in output for words in ("unknown_item", "malformed", "would load as shown", "Nothing was changed"))
    assert {path: path.read_bytes() for path in shop.home.rglob("*") if path.is_file()} == before


@pytest.mark.scenario
def test_a_resend_is_judged_as_it_was_sent_and_a_reversed_row_may_come_again(shop):
    canadian, reversed_row = OPENING["SALES"][1], OPENING["SALES"][2]
    output = shop.night(
        2,
        {"SALES.csv.ctx": "#MODE#REPLACE"},
        ORGANIZATION=[STORES[0], store("2", "t2", "r2", "USD")],
        SALES=OPENING["SALES"][:1],
    )
    assert f"ORG_NUM 1, DAY_DT {day(1)}: 1 of 2 rows, SLS_AMT_LCL 300" in output
    shop.night(3, {"SALES.csv.ctx": ""}, SALES=[canadian, reversed_row, reversed_row])
    assert (shop.sales, shop.rejects) == (330 + 300, [("SALES", "duplicate", "resend", 1)])


@pytest.mark.scenario
def test_a_stored_replace_erases_no_day_unless_it_is_forced(shop):
    shop.night(2, {"SALES.csv.ctx": "#MODE#REPLACE"}, SALES=[sale(f"t{n}", "7", "1", 2, 10) for n in range(12)])
    package = shop.package(3, SALES=[sale("t0", "7", "1", 2, 10)])
    assert "replace_erases_day: 11" in shop.cli("run", package, code=1)
    assert "11 of 12 rows" in shop.cli("run", package, "--force")
    assert shop.sales == 340


@pytest.mark.scenario
def test_an_amount_too_large_to_convert_is_malformed_wherever_it_comes_from(shop):
    assert "Is it a barcode?" in till(shop, sale("i", "7", "1", 2, BARCODE), code=1)
    # Its rate is not known yet, so only the night can tell.
    till(shop, *(sale(id, "7", "1", 2, 4 * 10**10, DOC_CURR_CODE="XAU") for id in "ij"))
    rates = [rate(2000, currency="XAU"), rate(2, currency="EUR")]
    rows = dict(SALES=[sale("s", "7", "1", 2, BARCODE, DOC_CURR_CODE="EUR")], EXCH_RATE=rates)
    assert "SALES.csv row 1: an amount is too large" in shop.night(2, rows, code=1)
    positions = [stock("007", "1", 2, 1, BARCODE, DOC_CURR_CODE="EUR")]
    limits = {"SALES.csv.ctx": "#REJECTLIMIT#1", "INVENTORY.csv.ctx": "#REJECTLIMIT#1"}
    shop.night(2, rows | limits, INVENTORY=positions)
    assert shop.rejects == [("INVENTORY", "rejected", "malformed", 1), ("SALES", "rejected", "malformed", 3)]
    assert (shop.sales, shop.value(LIVE), shop.positions["007", "1"]) == (330, 330, 5)


@pytest.mark.scenario
def test_a_replay_plans_history_again_after_a_correction(empty):
    empty.night(1, MASTERS)
    empty.night(2)
    empty.cli(
        "backfill", history(empty, {"INVENTORY": [stock("7", "1", -5, 5)], "RECEIPT": [receipt(2, 9), receipt(0, 1)]})
    )
    empty.cli(
        "replay",
        empty.package(2, INVENTORY=[stock("7", "1", 2, 80), stock("NA", "1", 2, 20)], RECEIPT=[receipt(2, 40)]),
    )
    assert empty.positions == {("7", "1"): 80, ("NA", "1"): 20}
    assert empty.value("select sum(invrc_qty) from dw.w_rtl_invrc_it_lc_dy_f") == 41


def receipt(night, units):
    return dict(ITEM="7", ORG_NUM="1", DAY_DT=day(night), INVRC_QTY=units)


@pytest.mark.scenario
def test_overlapping_files_count_once_and_a_snapshot_loads_again_after_an_admit(shop):
    files = {
        "RECEIPT_1": [receipt(-5, 1), receipt(-5, 20), receipt(-5, 20)],
        "RECEIPT_2": [receipt(-5, 20), receipt(-5, 300)],
    }
    package = history(shop, files | {"INVENTORY": [stock("7", "1", -9, 5), stock("old", "1", -9, 70)]})
    shop.cli("backfill", package)
    assert shop.value("select sum(invrc_qty) from dw.w_rtl_invrc_it_lc_dy_f") == 341
    assert "Nothing to load" in shop.cli("backfill", package)
    shop.cli("rejects", "admit")
    shop.cli("backfill", package)
    assert shop.value(f"select sum(stock_units) from rpt.stock_on_date where day_dt = '{day(-9)}'") == 75


@pytest.mark.scenario
def test_intraday_lines_come_back_from_the_log_and_a_closed_one_never_shows_twice(shop, empty):
    line = sale("x", "7", "1", 2, 1)
    till(shop, line)
    shop.night(2)
    till(shop, sale("open", "7", "1", 3, 20))
    empty.cli("replay", "--archive", shop.home)
    empty.cli("undo")
    assert (empty.sales, empty.value(LIVE)) == (330, 351)
    empty.cli("run", *(empty.package(night) for night in range(2, 6)))
    assert "2 lines are live. 1 more repeat" in till(empty, line, line, sale("x", "7", "1", 2, 300))
    assert empty.value(LIVE) == 652
    empty.night(6, SALES=[sale("open", "7", "1", 3, -5)])
    assert (empty.sales, empty.value(LIVE)) == (647, 647)


@pytest.mark.scenario
def test_a_home_of_the_released_version_runs_its_next_night_and_replays(empty, tmp_path):
    old = empty.released
    old("run", empty.package(1, OPENING))
    old("backfill", history(empty, {"SALES": [sale("h", "7", "1", -5, 4000)]}))
    (tmp_path / "till.csv").write_text(as_csv([sale("i", "7", "1", 2, 20000), sale("j", "7", "1", 3, 100000)]))
    old("intraday", tmp_path / "till.csv")
    old("run", empty.package(2, SECOND), empty.package(3))
    old("undo")
    (empty.home / "intraday").rename(tmp_path / "lost")
    (empty.home / "intraday").mkdir()

    assert "Only the last night" in empty.cli("undo", code=1)
    closed = min((empty.home / "archive").glob("*/intraday.parquet"))
    whole = closed.read_bytes()
    closed.write_bytes(whole[:100])
    assert f"{closed} is damaged" in empty.cli("intraday", tmp_path / "till.csv", code=1)
    closed.write_bytes(whole)
    assert "1 lines are live" in till(empty, sale("j", "7", "1", 3, 100000), sale("k", "7", "1", 3, 600000))
    empty.night(3, PRODUCT=[*SECOND["PRODUCT"], item("new", "s1", "c1", "d1")], SALES=OPENING["SALES"])
    assert empty.sales == empty.value(LIVE) == 1335 + 7 + 724000
    assert "It is whole" in empty.cli("doctor")
    before = empty.facts()
    empty.cli("replay")
    after = empty.facts()
    # Rows of the released version do not say whether they named their currency.
    assert {name for name in before if before[name] != after[name]} <= {"w_rtl_sls_trx_it_lc_dy_f"}
    assert empty.value("select sum(sls_amt) from dw.w_rtl_sls_trx_it_lc_dy_f") == empty.sales == 1335 + 7 + 724000
