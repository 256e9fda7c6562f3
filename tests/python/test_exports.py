import csv
import json

import duckdb
import pytest

from shop import ITEMS, day, item, sale

LATEST = """select item, location, sales_reg_retail, sales_reg_cost from rdx.w_pds_sls_it_lc_wk_a
    where run_id = (select max(run_id) from rdx.rap_intf_run_status) order by all"""


def test_a_run_holds_the_whole_totals_that_changed_with_cost_unknown(after_second):
    assert after_second.rows(LATEST) == [("007", "1", 1015, None)]
    assert after_second.rows("""select run_id, business_dt, row_count, load_type from rdx.rap_intf_run_status
        where intf_name = 'W_PDS_SLS_IT_LC_WK_A' order by 1""") == [
        (1, day(1), 3, "full"),
        (2, day(2), 1, "incremental"),
    ]


@pytest.mark.scenario
def test_zeros_and_returning_members_are_sent_and_old_runs_expire(shop):
    (shop.home / "dayclose.toml").write_text("export_nights = 2")
    shop.night(2, PRODUCT=ITEMS[:2], SALES=[sale("a", "007", "1", 1, -10, -1), sale("x", "NA", "1", 2, 1)])
    assert shop.rows(LATEST) == [("007", "1", 0, None)]
    shop.night(3, PRODUCT=ITEMS, SALES=[sale("y", "7", "1", 3, 9, SLS_PROFIT_AMT_LCL=2)])
    assert shop.rows(LATEST)[0] == ("7", "1", 9, 7)
    assert shop.rows(LATEST)[1] == ("NA", "1", 301, None)
    shop.night(4)
    shop.night(5)
    # Night 2 is the week's end.
    assert shop.rows("select distinct run_id from rdx.w_pds_inv_it_lc_wk_a order by 1") == [(2,), (5,)]
    assert shop.rows("select distinct run_id from rdx.w_pds_sls_it_lc_wk_a order by 1") == [(1,), (2,)]
    assert "Run 3 of W_PDS_SLS_IT_LC_WK_A is no longer kept" in shop.cli(
        "export", shop.folder / "out", "--since", 2, code=1
    )
    shop.cli("rebuild", "w_pds_sls_it_lc_wk_a")
    assert "full" in shop.cli("export", shop.folder / "out", "--since", 2)
    assert len(shop.rows(LATEST)) == 4


def test_export_writes_files_and_a_manifest(after_second, tmp_path):
    after_second.cli("export", tmp_path, "--since", 0)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert manifest["last_run_id"] == 2
    assert [run["run_id"] for run in manifest["runs"] if "SLS" in run["intf_name"]] == [1, 2]
    for run in manifest["runs"]:
        assert len(duckdb.read_parquet(str(tmp_path / run["file"]))) == run["row_count"]
    assert "Wrote 0 files" in after_second.cli("export", tmp_path, "--since", 2)


def test_the_manifest_has_every_recent_run_for_a_consumer_that_looks_once_a_day(after_first, after_second, tmp_path):
    after_first.cli("export", tmp_path)
    after_second.cli("export", tmp_path)
    assert "Wrote 0 files" in after_second.cli("export", tmp_path)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    assert [run["run_id"] for run in manifest["runs"] if "SLS" in run["intf_name"]] == [1, 2]
    assert manifest["since_run_id"] == 0 and all(run["sha256"] for run in manifest["runs"])


def test_text_stays_text(shop):
    texts = ["=1+1", "'); drop table x; --", "{{ 1/0 }}", "[bold]\x1b[31m", "-5"]
    products = [*ITEMS, *(item(text, "s1", "c1", "d1", ITEM_DESC=text) for text in texts)]
    shop.night(2, PRODUCT=products, SALES=[sale("x", text + "?", "1", 2, 1) for text in texts[1:4]])
    assert {text for (text,) in shop.rows("select item_desc from dw.w_product_d")} >= set(texts)
    assert "[bold]\\x1b[31m?" in shop.cli("rejects")
    shop.cli("export", shop.folder / "out", "--format", "csv")
    with (shop.folder / "out" / "w_pds_product_d_2.csv").open() as file:
        assert {row["item_desc"] for row in csv.DictReader(file)} == {"7", "007", "NA", "'=1+1", *texts[1:]}
    shop.cli("rejects", "admit")
    assert shop.sales == 333


def test_an_export_place_that_missed_a_night_gets_it(second, after_first):
    after_first.cli("export", second.folder / "out")
    second.night(3)
    second.cli("export", second.folder / "out")
    assert (second.folder / "out" / "w_pds_sls_it_lc_wk_a_2.parquet").exists()


def test_a_file_that_is_damaged_or_of_another_home_is_written_again(second, tmp_path):
    out, sales = tmp_path / "out", "w_pds_sls_it_lc_wk_a_2.parquet"
    second.cli("export", out)
    whole = sorted(duckdb.read_parquet(str(out / sales)).fetchall(), key=str)
    assert "past the last run" in second.cli("export", out, "--since", 99, code=1)
    (out / sales).write_bytes(b"")
    assert "Wrote 1 files" in second.cli("export", out)
    assert sorted(duckdb.read_parquet(str(out / sales)).fetchall(), key=str) == whole
    second.tamper("update ops.c_load_dates set finished_at = finished_at + interval 1 hour", "retail.duckdb")
    assert sales in second.cli("export", out)


def test_runs_that_the_place_got_today_stay_listed_when_the_date_jumps(second, tmp_path):
    second.cli("export", tmp_path / "out")
    second.cli("skip-to", day(21))
    second.cli("export", tmp_path / "out")
    manifest = json.loads((tmp_path / "out" / "manifest.json").read_text())
    assert [run["run_id"] for run in manifest["runs"] if "SLS" in run["intf_name"]] == [1, 2, 3]


@pytest.mark.parametrize("table", ["w_pds_inv_it_lc_wk_a", "inventory_todays_run", "inventory_week_end_run"])
def test_no_part_of_the_stock_export_can_be_skipped(shop, table):
    assert "cannot be skipped" in shop.night(2, {}, "--skip", table, "--reason", "slow", code=1)
