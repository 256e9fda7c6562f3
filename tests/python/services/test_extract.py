"""Extracts from a live PostgreSQL: the same warehouse as files give, and none of the ways in which deltas lose rows."""

import csv
import io
import uuid
import zipfile
from datetime import timedelta
from decimal import Decimal
from urllib.parse import quote

import psycopg
import pytest

from dayclose.demo.retailer import Retailer
from rms import EXTRACTED, Rms
from servers import postgres_server
from shop import ROOT, Shop, until, write_zip

PASSWORD = "p@ss/w0rd of rms"
PAIR = "item = '100001' and loc = 101"


@pytest.fixture(scope="module")
def server():
    with postgres_server(PASSWORD) as url:
        yield url


@pytest.fixture
def rms(server):
    name = f"rms_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as db:
        db.execute(f"create database {name}")
    rms = Rms(server.removesuffix("postgres") + name)
    rms.first_files = rms.night()
    yield rms
    rms.db.close()


@pytest.fixture
def extract(rms, empty):
    """Each call writes the next package for another system, after a first full one, and returns its rows."""

    def call(*options):
        empty.output = empty.cli("extract", "--source", rms.url, "--out", empty.folder / "out", *options)
        with zipfile.ZipFile(empty.output.split("Wrote ")[1].strip().removesuffix(".")) as package:
            names = [name for name in package.namelist() if name.endswith(".csv")]
            return {name[:-4]: list(csv.DictReader(io.StringIO(package.read(name).decode()))) for name in names}

    empty.configure(retry_waits=[])
    call()
    rms.next_day()
    return call


def stock(files):
    return {(row["ITEM"], row["ORG_NUM"]): Decimal(row["INV_SOH_QTY"] or 0) for row in files["INVENTORY"]}


def sell(rms, amount, **more):
    rms.post(1, dict(ITEM="100001", ORG_NUM=101, DAY_DT=more.pop("day", rms.today)), 1, 0, amount, **more)


def sold(files):
    return sorted(Decimal(row["SLS_AMT_LCL"]) for row in files["SALES"])


def test_the_demos_nights_give_the_same_warehouse_as_its_files(rms, empty, tmp_path):
    by_file = Shop(tmp_path / "files")
    by_file.cli("run", *Retailer().write(tmp_path / "packages", 4))
    for night in range(1, 5):
        files = rms.night() if night > 1 else rms.first_files
        others = write_zip(
            tmp_path / "others.zip", {name: rows for name, rows in files.items() if name not in EXTRACTED}
        )
        output = empty.cli("run", "--source", rms.url, others)
        assert ("delta" in output) == (night > 1)
    assert empty.tables(["dw", "rdx"], rejects=False) == by_file.tables(["dw", "rdx"], rejects=False)
    assert empty.rejects == by_file.rejects
    assert "already loaded" in empty.cli("run", "--source", rms.url)
    secrets = [PASSWORD.encode(), quote(PASSWORD, safe="").encode()]
    assert [
        path for path in empty.home.rglob("*") if path.is_file() and any(s in path.read_bytes() for s in secrets)
    ] == []


def test_the_watermark_moves_with_the_publish_and_goes_back_on_undo(rms, empty):
    def marks():
        return empty.rows("select max(watermark) from ops.fdl_control")

    empty.cli("run", "--source", rms.url)
    before, sales = marks(), empty.sales
    past = write_zip(empty.folder / "past.zip", {"SALES": [rms.first_files["SALES"][0] | {"SLS_TRX_ID": "till"}]})
    assert "covered by a night" in empty.cli("backfill", past)
    rms.next_day()
    sell(rms, 7)
    rms.db.execute("delete from item_master where item = '100002'")
    rms.db.execute(f"delete from item_loc_soh where {PAIR}")
    both = write_zip(empty.folder / "both.zip", {"SALES": rms.first_files["SALES"][:1]})
    assert "sent in two ways" in empty.cli("run", "--source", rms.url, both, code=1)
    assert marks() == before
    empty.cli("extract", "--source", rms.url)
    empty.cli("run", *(empty.home / "extracts").iterdir())
    assert marks() == [(rms.now,)] and empty.sales == sales + 7
    empty.cli("undo")
    assert marks() == before
    empty.cli("run", "--source", rms.url)
    assert (empty.sales, empty.positions["100001", "101"]) == (sales + 7, 0)
    assert empty.rows("select item from dw.w_product_d where delete_flg = 'Y'") == [("100002",)]
    assert empty.value("select count(*) from ops.contexts") == 0
    rms.next_day()
    rms.next_day()
    assert "skip-to" in empty.cli("run", "--source", rms.url, code=1)


def test_a_warehouse_that_had_files_takes_only_what_is_posted_after_them(rms, empty):
    empty.cli("run", *Retailer().write(empty.folder, 1))
    sales = empty.sales
    rms.next_day()
    sell(rms, 7)
    empty.cli("run", "--source", rms.url)
    assert (empty.sales, empty.rejects) == (sales + 7, [])


def test_a_long_transaction_with_an_earlier_timestamp(rms, extract):
    with psycopg.connect(rms.url) as slow:
        slow.execute(
            f"update item_loc_soh set stock_on_hand = 555, last_update_datetime = %s where {PAIR}",
            [rms.now - timedelta(hours=2)],
        )
        rms.db.execute(
            "update item_loc_soh set stock_on_hand = 1, last_update_datetime = %s where item = '100001' and loc = 102",
            [rms.now],
        )
        assert stock(extract()) == {("100001", "102"): 1}
    assert stock(extract()) == {("100001", "101"): 555}


def test_a_row_committed_during_the_extract_is_in_none_of_it_and_all_of_the_next(rms, empty, extract):
    with psycopg.connect(rms.url) as busy:
        busy.execute("lock table item_loc_soh, tran_data_history")
        process = empty.start("dayclose", "extract", "--source", rms.url, "--out", empty.folder / "during.zip")
        until(lambda: rms.db.execute("select 1 from pg_locks where not granted").fetchone())
        busy.execute(f"update item_loc_soh set stock_on_hand = 555, last_update_datetime = %s where {PAIR}", [rms.now])
        busy.execute("insert into tran_data_history values ('100001', 101, %s, %s, 1, 1, 0, 9)", [rms.today] * 2)
    assert process.wait() == 0
    with zipfile.ZipFile(empty.folder / "during.zip") as package:
        assert [package.read(name).count(b"\n") for name in ("INVENTORY.csv", "SALES.csv")] == [1, 1]
    files = extract()
    assert (stock(files), sold(files)) == ({("100001", "101"): 555}, [9])


def test_rows_that_share_the_watermarks_timestamp_and_a_stamp_in_the_future(rms, empty, extract):
    empty.configure(extract_overlap="0s")
    rms.db.execute(f"update item_loc_soh set stock_on_hand = 555 where {PAIR}")
    assert stock(extract()) == {("100001", "101"): 555}
    rms.db.execute(f"update item_loc_soh set last_update_datetime = '2999-01-01' where {PAIR}")
    extract()
    rms.db.execute(
        "update item_loc_soh set stock_on_hand = 2, last_update_datetime = localtimestamp + '1s' "
        "where item = '100002' and loc = 101"
    )
    assert stock(extract()) == {("100002", "101"): 2}


def test_a_hard_delete_even_beside_an_insert(rms, extract):
    rms.db.execute(f"delete from item_loc_soh where {PAIR}")
    rms.put("item_loc_soh", "", item="x", loc=101, stock_on_hand="0.1234", av_cost=1, last_update_datetime=rms.now)
    assert stock(extract()) == {("100001", "101"): 0, ("x", "101"): Decimal("0.1234")}
    assert stock(extract()) == {}


def test_a_new_price_or_a_moved_department_reaches_rows_whose_stamp_stood_still(rms, extract):
    rms.db.execute(f"update item_loc set unit_retail = 0, last_update_datetime = %s where {PAIR}", [rms.now])
    rms.db.execute("update deps set group_no = 'HOME' where dept = 10")
    files = extract()
    assert [Decimal(row["INV_SOH_RTL_AMT_LCL"]) for row in files["INVENTORY"]] == [0]
    assert {row["LVL7_PRODCAT_ID"] for row in files["PRODUCT"] if row["LVL6_PRODCAT_ID"] == "10"} == {"HOME"}


@pytest.mark.parametrize("when", ["on demand", "after a month"])
def test_a_reconciliation_fixes_updates_that_left_the_timestamp_alone(rms, empty, extract, when):
    old = dict(day=rms.today - timedelta(days=9), tran_data_timestamp=rms.now - timedelta(days=1), ref_no_1="old")
    sell(rms, 100, **old)
    sell(rms, 1)
    rms.db.execute("update item_loc_soh set last_update_datetime = %s where item = '100002'", [rms.now])
    extract()
    rms.db.execute(f"update item_loc_soh set stock_on_hand = 555 where {PAIR}")
    rms.db.execute("update tran_data_history set total_retail = 90 where ref_no_1 = 'old'")
    rms.db.execute("delete from tran_data_history where post_date < %s", [old["day"]])  # A purge is no drift.
    assert (stock(files := extract()), sold(files)) == ({}, [])
    if when == "after a month":
        rms.nights += 29
        rms.next_day()
    files = extract(*["--full"] * (when == "on demand"))
    assert (stock(files), sold(files)) == ({("100001", "101"): 555}, [-100, 90])
    assert "INVENTORY: 1 rows were changed" in empty.output
    assert (stock(files := extract("--full")), sold(files)) == ({}, [])


def test_overlap_never_doubles_a_transaction_and_equal_ones_both_count(rms, extract):
    sell(rms, 5)
    sell(rms, 3, day=rms.today + timedelta(days=1))
    assert sold(extract()) == [5]
    sell(rms, 5)
    sell(rms, 12, day=rms.today - timedelta(days=40), vat_rate=20)
    rms.next_day()
    assert sold(extract()) == [3, 5, 10]
    assert sold(extract()) == []


def test_a_dropped_connection_leaves_no_package_and_no_moved_watermark(rms, empty, extract):
    sell(rms, 5)
    packages = sorted((empty.folder / "out").iterdir())
    # Rows have begun to stream when it goes.
    (empty.home / "extract").mkdir()
    cut = "select n, pg_terminate_backend(pg_backend_pid())::text from generate_series(1, 2) n"
    (empty.home / "extract" / "supplier.sql").write_text(
        f"select n, 'x' as text from generate_series(1, 900000) n union all {cut}"
    )
    output = empty.cli("extract", "--source", rms.url, "--out", empty.folder / "out", code=1)
    assert "no watermark moved" in output and sorted((empty.folder / "out").iterdir()) == packages
    (empty.home / "extract" / "supplier.sql").write_text("select 'a,\"b' as supplier_num;")
    files = extract()
    assert (sold(files), files["SUPPLIER"]) == ([5], [{"SUPPLIER_NUM": 'a,"b'}])


def test_the_connection_is_read_only_and_errors_keep_the_password(rms, empty, extract):
    (empty.home / "extract").mkdir()
    (empty.home / "extract" / "supplier.sql").write_text("select supplier as supplier_num from sups for update")
    assert "read-only" in empty.cli("extract", "--source", rms.url, code=1)
    for url in (
        rms.url.replace("w0rd", "wr0ng"),
        rms.url.replace("%2F", "%zz"),
        rms.url.replace("%40", "@"),
        rms.url.replace("postgresql", "mysql"),
    ):
        output = empty.cli("run", "--source", url, code=1) + (empty.home / "report.html").read_text()
        assert "w0rd" not in output and "wr0ng" not in output


def test_changed_and_deleted_postings_reach_the_warehouse_once(rms, empty):
    def night(*statements):
        rms.next_day()
        for statement in statements:
            rms.db.execute(statement.replace("NOW", f"'{rms.now}'"))
        empty.cli("run", "--source", rms.url)
        return empty.sales - before

    sell(rms, 100, day=rms.today - timedelta(days=9), tran_data_timestamp=rms.now - timedelta(days=9), ref_no_1="old")
    sell(rms, 7, ref_no_1="new")
    empty.cli("run", "--source", rms.url)
    before, change = empty.sales, "update tran_data_history set tran_data_timestamp = NOW, total_retail = "
    assert night(change + "90 where ref_no_1 = 'old'", change + "7 where ref_no_1 = 'new'") == -10
    assert night(change + "100 where ref_no_1 = 'old'", "delete from tran_data_history where ref_no_1 = 'new'") == -7
    assert empty.rejects == []
    (empty.home / "extract").mkdir()
    (empty.home / "extract" / "sales.sql").write_text("-- Edited.\n" + (ROOT / "extract" / "sales.sql").read_text())
    sell(rms, 20, tran_data_timestamp=rms.now + timedelta(hours=1))
    assert night() == 13
