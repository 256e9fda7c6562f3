"""Nights that are refused, and the modes that change what a file means."""

from datetime import date

import pytest

from shop import FIRST, ITEMS, OPENING, SECOND, STORES, as_csv, calendar, day, item, rate, sale, stock, store

MANY = [item(f"m{n}", "s1", "c1", "d1") for n in range(20)]


def test_one_refusal_reports_every_problem_and_a_corrected_night_just_runs(shop, after_second):
    periods = calendar(date(2024, 1, 3))
    periods[1]["MCAL_PERIOD_END_DT"] = date(2024, 3, 1)
    periods[3]["MCAL_PERIOD_ST_DT"] = date(2024, 3, 27)
    output = shop.night(
        2,
        {"NOTES.txt": "hello"},
        CALENDAR=periods,
        PRODUCT=[*ITEMS, item("007", "s1", "c1", "d1", ITEM_DESC="Other"), item("8", "s2", "c1", "d1")],
        ORGANIZATION=[*STORES, store("3", "t1", "r2")],
        EXCH_RATE=[rate("0"), rate("0.6")],
        SALES=[sale("a", "7", "1", 2, "abc"), sale("b", "7", "1", 2, 1, LOC_CURR_CODE="CAD")],
        INVENTORY=[stock("7", "1", 2, 1), stock("7", "1", 2, 2), stock("NA", "1", 3, 1)],
        code=1,
    )
    for words in (
        *("unknown_file", "calendar_gap", "calendar_overlap", "calendar_part_week", "calendar_moves_facts"),
        *("ITEM 007", "subclass s2 is under c1 and c2", "district t1 is under r1 and r2", "impossible_rate"),
        *("FROM_CURCY_CD CAD", "line 2: SLS_AMT_LCL 'abc'", "wrong_primary_currency", "future_position"),
        "INVENTORY: Two different rows",
    ):
        assert words in output
    assert "is refused" in shop.cli("publish", code=1)
    assert "The night is refused" in shop.dbt("build", code=1)
    shop.night(2, SECOND)
    assert shop.tables() == after_second.tables()


@pytest.mark.scenario
def test_the_first_night_needs_masters_a_currency_and_a_date_on_the_calendar(empty):
    output = empty.night(1, OPENING, PRODUCT=None, **{"RA_SRC_CURR_PARAM_G.dat": "VDATE|20240126"}, code=1)
    assert "first_night_file" in output and "PRODUCT.csv" in output and "Add the file" in output
    assert "The locations trade in CAD, USD" in output
    assert "date_off_calendar" in empty.cli("load", empty.package(400, OPENING), code=1)
    empty.night(1, OPENING)
    assert "keeps USD" in empty.night(2, {"RA_SRC_CURR_PARAM_G.dat": "VDATE|20240127\nPRIME_CURRENCY_CODE|EUR"}, code=1)


@pytest.mark.scenario
def test_guards_refuse_until_forced(shop):
    sales = [sale(f"t{n}", "7", "1", 2, 1) for n in range(101)]
    shop.night(2, PRODUCT=ITEMS + MANY, SALES=sales)
    flat = [{name: value for name, value in row.items() if name != "ORG_HIER12_NUM"} for row in STORES]
    package = shop.package(3, PRODUCT=ITEMS + MANY[:9], ORGANIZATION=flat, SALES=sales, INVENTORY=None)
    output = shop.cli("run", package, code=1)
    for words in ("mass_deletion: 11", "missing_level", "too_many_set_aside: 101", "missing_file", "--force"):
        assert words in output
    assert "Forced: " in shop.cli("run", package, "--force")
    assert shop.value("select forced from ops.batches where batch_id = 3")
    assert shop.sales == 431


@pytest.mark.scenario
def test_guards_count_held_rows_and_late_positions_and_let_the_limit_itself_pass(shop):
    items = [item(f"m{n}", "s1", "c1", "d1") for n in range(101)]
    held = [sale(f"t{n}", "new", "1", 2, 1) for n in range(101)]
    late = [stock(row["ITEM"], "1", 1, 1) for row in items]
    output = shop.night(2, PRODUCT=ITEMS + items, SALES=held, INVENTORY=late, code=1)
    assert output.count("too_many_set_aside: 101") == 2
    shop.night(2, PRODUCT=ITEMS + items, SALES=held[1:], INVENTORY=late[1:])


def test_settings_change_the_required_and_the_ignored_files(tiny):
    (tiny.home / "dayclose.toml").write_text('required_files = ["sales.csv"]\nignored_files = ["*.txt"]')
    tiny.night(2, {"notes.TXT": "hello"}, INVENTORY=None)
    assert tiny.date == day(2)


def test_a_resend_is_set_aside_and_an_equal_row_tonight_is_a_second_sale(second):
    again = [*SECOND["SALES"], OPENING["SALES"][1] | {"RTL_TYPE_CODE": "R", "DOC_CURR_CODE": "CAD"}]
    differs = sale("a", "007", "1", 1, 10, REGISTER_ID="2")
    second.night(3, SALES=[*again, differs, differs])
    assert second.rejects == [("SALES", "duplicate", "resend", 4), ("SALES", "held", "unknown_item", 1)]
    assert second.sales == 1335 + 20


@pytest.mark.scenario
def test_a_delta_master_changes_only_what_it_names_and_its_context_stays(shop):
    named = [
        item("007", "s1", "c1", "d1", ITEM_DESC="Kept", LVL7_PRODCAT_DESC="Food"),
        {"ITEM": "NA", "DELETE_FLG": "Y"},
    ]
    shop.night(2, {"PRODUCT.csv.ctx": "#MODE#DELTA#"}, PRODUCT=named)
    shop.night(3, PRODUCT=[item("007", "s1", "c2", "d2")])
    shop.night(4, PRODUCT="ITEM,BRAND_NAME\n7,Acme\n")
    assert shop.rows("select distinct lvl7_prodcat_desc from dw.w_product_d where row_wid > 0") == [("Food",)]
    assert shop.rows("""select item, item_desc, lvl6_prodcat_id, delete_flg from dw.w_product_d
        where current_flg = 'Y' and row_wid > 0 order by item""") == [
        ("007", "Kept", "d2", "N"),
        ("7", "7", "d2", "N"),
        ("NA", "NA", "d2", "Y"),
    ]


@pytest.mark.scenario
def test_a_full_position_file_zeroes_what_it_lacks_at_its_own_locations(shop):
    shop.night(2, {"INVENTORY.csv.ctx": "#MODE#FULL#"}, INVENTORY=[stock("7", "1", 2, 3), stock("NA", "1", 2, 2, 20)])
    assert shop.positions == {("007", "1"): 0, ("7", "1"): 3, ("NA", "1"): 2, ("7", "2"): 8}
    assert shop.value("select count(*) from dw.w_rtl_inv_it_lc_dy_f") == 5


@pytest.mark.scenario
def test_a_rejected_row_of_a_full_file_is_no_deletion(shop):
    shop.night(
        2,
        {"PRODUCT.csv.ctx": "#REJECTLIMIT#1#", "INVENTORY.csv.ctx": "#MODE#FULL#\n#REJECTLIMIT#1#"},
        PRODUCT=[ITEMS[0], ITEMS[1] | {"DELETE_FLG": "?"}],
        INVENTORY=[stock("007", "1", 2, "five"), stock("7", "1", 2, 1)],
    )
    assert shop.rows("select item from dw.w_product_d where delete_flg = 'Y'") == [("NA",)]
    assert shop.positions == {("007", "1"): 5, ("7", "1"): 1, ("NA", "1"): 0, ("7", "2"): 8}
    assert shop.rows("select line, record from ops.rejects where state = 'rejected' and interface = 'INVENTORY'") == [
        (2, "007,1,2024-01-27,five,0")
    ]
    shop.night(3, PRODUCT=as_csv(ITEMS[:1]) + "7,s1\n")
    assert shop.rows("select item from dw.w_product_d where delete_flg = 'Y'") == [("NA",)]


@pytest.mark.scenario
def test_replace_posts_the_difference_for_each_location_and_day(second):
    kept, doubled = OPENING["SALES"][0], sale("g", "7", "1", 1, 2)
    rows = [kept, doubled, doubled, sale("d", "007", "1", 2, 900)]
    second.night(3, {"SALES.csv.ctx": "#MODE#REPLACE#"}, SALES=rows)
    assert second.sales == 20 + 10 + 4 + 900
    assert second.rejects == [("SALES", "superseded", "replaced", 1)]
    second.night(4, SALES=[kept, doubled, OPENING["SALES"][2]])
    posted = f"select sls_trx_id, sls_amt from dw.w_rtl_sls_trx_it_lc_dy_f where posted_dt = '{day(4)}' order by 1"
    assert second.rows(posted) == [("c", 300), ("g", -2)]


@pytest.mark.scenario
def test_dat_files_give_the_warehouse_that_csv_files_give(empty, after_first):
    def dat(rows, width):
        cells = [[f"{cell};00:00:00" if isinstance(cell, date) else str(cell) for cell in row] for row in rows]
        return "".join("|".join(row + [""] * (width - len(row))) + "\n" for row in cells)

    product_nodes = [("SUBCLASS", "s1", "c1"), ("SUBCLASS", "s2", "c2"), ("CLASS", "c1", "d1"), ("CLASS", "c2", "d2")]
    product_nodes += [("DEPARTMENT", "d1", "G"), ("DEPARTMENT", "d2", "G"), ("GROUP", "G", "V"), ("DIVISION", "V", 1)]
    places = [("DISTRICT", "t1", "r1"), ("DISTRICT", "t2", "r2"), ("REGION", "r1", "A"), ("REGION", "r2", "A")]
    sales = [("a", "007", 1, FIRST, "", 1, 10), ("b", "7", 2, FIRST, "R", 1, 40), ("c", "NA", 1, FIRST, "", 1, 300)]
    positions = [("007", 1, FIRST, "", 5, 50), ("7", 2, FIRST, "N", 8, 80), ("NA", 1, FIRST, "", 2, 20)]
    files = {
        "W_MCAL_PERIOD_DS.dat": dat([row.values() for row in calendar()], 12),
        "W_EXCH_RATE_GS.dat": "CAD|USD|2024-01-01;00:00:00|0.5|\n",
        "W_PRODUCT_DS.dat": dat([("007", "s1"), ("7", "s1"), ("NA", "s2")], 13),
        "W_PROD_CAT_DHS.dat": dat([*product_nodes, ("COMPANY", 1)], 5),
        "W_INT_ORG_DS.dat": dat([(1, "t1", "USD"), (2, "t2", "CAD")], 9),
        "W_INT_ORG_DHS.dat": dat([*places, ("AREA", "A", "C"), ("CHAIN", "C", 1), ("COMPANY", 1)], 5),
        "W_RTL_SLS_TRX_IT_LC_DY_FS.dat": dat(sales, 20),
        "W_RTL_INV_IT_LC_DY_FS.dat": dat(positions, 12),
        "SALES": None,
        "INVENTORY": None,
    }
    assert "ITEM NA is under s9" in empty.night(1, files | {"W_PRODUCT_DS.dat": dat([("NA", "s9")], 13)}, code=1)
    empty.night(1, files)
    assert empty.tables() == after_first.tables()


@pytest.mark.scenario
def test_a_whole_files_context_ends_a_parts_for_good(shop):
    shop.night(2, {"SALES_1.csv.ctx": "#MODE#REPLACE#"})
    shop.night(3, {"SALES.csv.ctx": ""})
    shop.night(4, SALES=None, SALES_1=[sale("late", "7", "1", 1, 1)])
    assert shop.sales == 331


def test_resends_are_found_after_the_engines_hash_has_changed(shop):
    older = "update ops.batches set hash_check = 'older'; update dw.w_rtl_sls_trx_it_lc_dy_f set document_hash = 0"
    shop.tamper(older, "retail.duckdb", "work/retail.duckdb")
    shop.night(2, SALES=OPENING["SALES"])
    assert shop.sales == 330
