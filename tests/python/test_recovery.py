"""Every mistake can be taken back."""

import csv
import shutil

import pytest

from shop import ITEMS, OPENING, SECOND, STORES, day, item, sale, stock, store, write_zip

RUNS = "select run_id, load_type from rdx.rap_intf_run_status where intf_name = 'W_PDS_SLS_IT_LC_WK_A' order by 1"


def test_check_tells_and_changes_nothing(shop):
    before = {path: path.read_bytes() for path in shop.home.rglob("*") if path.is_file()}
    output = shop.cli("check", shop.package(2, SECOND))
    assert all(words in output for words in ("unknown_item", "Reclassified: 1", "would load"))
    assert "future_position" in shop.cli("check", shop.package(2, INVENTORY=[stock("7", "1", 9, 1)]), code=1)
    assert {path: path.read_bytes() for path in shop.home.rglob("*") if path.is_file()} == before


@pytest.mark.scenario
def test_undo_takes_back_one_night_and_makes_a_full_run_at_once(second, after_first, after_second):
    second.cli("undo")
    assert second.facts() == after_first.facts()
    assert second.rows(RUNS) == [(1, "full"), (4, "full")]
    assert second.rows("select sum(sales_reg_retail) from rdx.w_pds_sls_it_lc_wk_a where run_id = 4") == [(330,)]
    assert "Only the last night" in second.cli("undo", code=1)
    second.dbt("build", "--full-refresh")
    second.night(2, SECOND)
    assert second.tables(["dw"]) == after_second.tables(["dw"])
    assert second.rows(RUNS) == [(1, "full"), (4, "full"), (5, "incremental")]


@pytest.mark.scenario
def test_undo_of_the_first_night_empties_the_home(shop):
    shop.cli("undo")
    assert not (shop.home / "retail.duckdb").exists()
    shop.night(5, OPENING)
    assert shop.rows(RUNS) == [(3, "full")]


def test_reprocess_replaces_only_its_files(shop, after_second):
    fixed = write_zip(shop.folder / "RI_REPROCESS_DATA.zip", {"SALES": SECOND["SALES"]})
    assert "none has" in shop.cli("run", fixed, code=1)
    shop.night(2, SECOND, SALES=[sale("x", "7", "1", 2, "?")], code=1)
    shop.cli("run", fixed)
    assert shop.tables() == after_second.tables()
    assert "already loaded" in shop.cli("run", fixed)


@pytest.mark.scenario
def test_rejects_are_listed_written_released_discarded_and_come_back_in_a_replay(second):
    second.night(3, SALES=OPENING["SALES"][:2])
    assert "resend" in second.cli("rejects")
    second.cli("rejects", "--csv", second.folder / "rejects.csv", "--state", "duplicate")
    with (second.folder / "rejects.csv").open() as file:
        ids = {row["item"]: row["reject_id"] for row in csv.DictReader(file)}
    assert "Say what to discard" in second.cli("rejects", "discard", code=1)
    second.cli("rejects", "release", ids["007"])
    assert "No duplicate matches" in second.cli("rejects", "release", ids["007"], code=1)
    second.cli("rejects", "discard", "--all")
    second.night(4, PRODUCT=[*SECOND["PRODUCT"], item("new", "s1", "c1", "d1")])
    assert second.sales == 1345
    assert [state for _, state, _, _ in second.rejects] == ["discarded", "discarded", "loaded"]

    before = second.tables(["dw"])
    for path in second.home.iterdir():
        if path.name != "archive":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
    assert "dayclose replay" in second.night(5, code=1)
    second.cli("replay")
    assert second.tables(["dw"]) == before
    assert second.rows(RUNS)[-1] == (12, "full")


@pytest.mark.scenario
def test_admitted_placeholders_make_totals_reconcile_until_the_real_members_come(shop):
    shop.night(2, SALES=[sale("x", "new", "9", 2, 8)], INVENTORY=[stock("new", "1", 2, 4)])
    shop.cli("rejects", "admit", "--currency", "cad")
    assert shop.by_department("w_rtl_sls_dp_wk_a")["Unassigned"] == 4
    assert shop.by_department("w_rtl_inv_dp_wk_cur_a", "inv_soh_qty")["Unassigned"] == 4
    shop.night(3, PRODUCT=[*ITEMS, item("new", "s2", "c2", "d2")], ORGANIZATION=[*STORES, store("9", "t1", "r1")])
    assert shop.by_department("w_rtl_sls_dp_wk_cur_a") == {"d1": 30, "d2": 304}
    shop.cli("verify")


def test_a_setting_makes_placeholders_the_rule_but_guesses_no_currency(second):
    (second.home / "dayclose.toml").write_text("placeholders = true")
    second.night(3, SALES=[sale("x", "newer", "1", 3, 1), sale("y", "7", "9", 3, 1)])
    assert second.by_department("w_rtl_sls_dp_wk_a")["Unassigned"] == 8
    assert ("SALES", "held", "no_rate", 1) in second.rejects


@pytest.mark.scenario
def test_replay_puts_in_a_corrected_night_or_changes_nothing(second):
    before = second.tables()
    broken = second.package(1, OPENING, SALES=[sale("a", "007", "1", 1, "?")])
    assert "as it was" in second.cli("replay", "--from", day(1), broken, code=1)
    assert second.tables() == before
    second.cli("replay", "--from", day(1), second.package(1, OPENING, SALES=[sale("a", "007", "1", 1, 11)]))
    assert (second.date, second.sales) == (day(2), 1016)
    assert second.rows(RUNS) == [(3, "full"), (4, "full")]
    second.cli("undo")
    assert (second.date, second.sales) == (day(1), 11)


@pytest.mark.scenario
def test_skip_to_carries_positions_across_days_and_weeks(shop):
    assert "only moves forward" in shop.cli("skip-to", day(0), code=1)
    shop.cli("skip-to", day(11))
    assert "a date with no night" in shop.night(5, code=1)
    shop.night(12, INVENTORY=[stock("7", "2", 12, 0)])
    weekly = "select sum(inv_soh_qty) from dw.{} group by wk_end_dt order by wk_end_dt"
    for table in ("w_rtl_inv_it_lc_wk_a", "w_rtl_inv_dp_wk_cur_a"):
        assert shop.rows(weekly.format(table)) == [(15,), (15,), (7,)]
    assert shop.value("select sum(inv_soh_qty) from dw.w_rtl_inv_sc_lc_dy_a") == 15 * 11 + 7
    shop.cli("replay", "--from", day(5), shop.package(5, SALES=[sale("x", "7", "1", 5, 1)]))
    assert (shop.date, shop.sales) == (day(12), 331)
    shop.cli("verify")


@pytest.mark.scenario
def test_verify_finds_a_wrong_table_and_rebuild_fixes_it(second, after_second):
    table = "w_rtl_inv_sc_lc_dy_a"
    wrong = f"update dw.{table} set inv_soh_qty = 1; update dw.w_rtl_sls_it_dy_a set sls_qty = 0"
    second.tamper(wrong, "retail.duckdb", "work/retail.duckdb")
    assert f"{table} differs from its rebuild" in second.cli("verify", code=1)
    assert "cannot be rebuilt" in second.cli("rebuild", "w_rtl_sls_trx_it_lc_dy_f", code=1)
    second.cli("rebuild", f"dw.{table}", "W_RTL_SLS_IT_DY_A")
    assert second.tables(["dw"]) == after_second.tables(["dw"])
    second.cli("undo")
    assert second.date == day(1)


@pytest.mark.scenario
def test_a_replayed_release_does_not_load_a_row_that_has_loaded_by_itself(second):
    second.night(3, PRODUCT=[*SECOND["PRODUCT"], item("new", "s1", "c1", "d1")], SALES=SECOND["SALES"][2:])
    second.cli("rejects", "release", "--all")
    second.cli("replay", "--from", day(2), second.package(2, SECOND, SALES=SECOND["SALES"][:2]))
    assert second.sales == 1335 + 7


def test_a_replay_into_another_home_goes_on_but_not_past_a_corrected_night(tiny, empty):
    empty.project = tiny.project
    empty.cli("replay", "--archive", tiny.home)
    tiny.night(2, SECOND)
    assert "Replayed 1 batches" in empty.cli("replay", "--archive", tiny.home)
    assert empty.sales == tiny.sales == 350 + 1012
    tiny.cli("undo")
    tiny.night(2)
    assert "holds other nights" in empty.cli("replay", "--archive", tiny.home, code=1)


def test_undo_skip_to_and_a_corrected_replay_on_the_tiny_project(tiny):
    tiny.night(2, SECOND)
    tiny.cli("undo")
    assert "Only the last night" in tiny.cli("undo", code=1)
    tiny.cli("skip-to", day(3))
    assert (tiny.date, tiny.sales) == (day(3), 350)
    tiny.cli("replay", "--from", day(2), tiny.package(2, SALES=[sale("x", "7", "1", 2, 1)]))
    assert (tiny.date, tiny.sales) == (day(3), 351)
