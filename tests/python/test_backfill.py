"""History, in either direction, gives what its nights would have."""

import random
import time

import pytest

from shop import HEADERS, ITEMS, OPENING, SECOND, STORES, Shop, calendar, day, rate, sale, stock, write_zip

MASTERS = dict(CALENDAR=calendar(), PRODUCT=ITEMS, ORGANIZATION=STORES)
PAIRS = [(item["ITEM"], store["ORG_NUM"]) for item in ITEMS for store in STORES]
FULL = {"INVENTORY.csv.ctx": "#MODE#FULL", "PRICE.csv.ctx": "#MODE#FULL"}
REPLACE = {"SALES.csv.ctx": "#MODE#REPLACE", "INVENTORY.csv.ctx": "#MODE#REPLACE"}
MOVEMENTS = dict(RECEIPT="INVRC", ADJUSTMENT="INVADJ", TRANSFER="TSF", RTV="RTV", MARKDOWN="MKDN")


def history(shop, name="RAP_DATA_HIST.zip", **files):
    return write_zip(shop.folder / name, {"RA_SRC_CURR_PARAM_G.dat": "PRIME_CURRENCY_CODE|USD"} | files)


def files_of(night):
    """Nights 2 and 3 have no snapshot, and a new rate starts between them. Both stores are in every snapshot."""
    pick = random.Random(night)
    files = {"SALES": [sale(f"{night}-{n // 2}", *pick.choice(PAIRS), night, pick.randint(1, 99)) for n in range(8)]}
    for name, prefix in MOVEMENTS.items():
        more = {"TRANSFER": {"FROM_ORG_NUM": "1"}, "ADJUSTMENT": {"INVADJ_TYPE_CODE": "22"}}.get(name, {})
        files[name] = [dict(ITEM="7", ORG_NUM="2", DAY_DT=day(night), **{f"{prefix}_QTY": night + 5}, **more)]
    if night not in (2, 3):
        held = PAIRS[:2] + pick.sample(PAIRS[2:], 3)
        files["INVENTORY"] = [stock(*pair, night, pick.randint(1, 2), 10) for pair in held]
        files["PRICE"] = [
            dict(ITEM=item, ORG_NUM=store, DAY_DT=day(night), SELLING_UNIT_RTL_AMT_LCL=pick.randint(8, 9))
            for item, store in held
        ]
    return files


@pytest.mark.scenario
def test_forward_backward_and_night_by_night_give_the_same_tables(tmp_path):
    masters = MASTERS | dict(EXCH_RATE=[rate("0.5"), rate("0.25", day(3))])
    past = {name: [row for night in range(1, 6) for row in files_of(night).get(name, [])] for name in files_of(1)}
    nightly, forward, backward = (Shop(tmp_path / name) for name in ("nightly", "forward", "backward"))
    nightly.cli("run", *(nightly.package(night, masters | FULL | files_of(night)) for night in range(1, 7)))

    output = forward.cli("backfill", history(forward, **masters, **past), "--batch-rows", 60)
    assert "Batch 1 of 2. Left: 36 rows of 2 days" in output and forward.date == day(5)
    forward.night(6, masters | FULL | files_of(6))

    backward.night(6, masters | FULL | files_of(6))
    output = backward.cli("backfill", history(backward, **masters, **past), "--batch-rows", 40, "--backward")
    assert output.index(f"to {day(5)} as run") < output.index(f"from {day(1)} to {day(2)} as run")

    assert forward.facts() == nightly.facts() == backward.facts()
    assert len(nightly.facts()["w_rtl_invtsf_it_lc_wk_a"]) == 4
    assert forward.consumed("w_pds_sls_it_lc_wk_a") == nightly.consumed("w_pds_sls_it_lc_wk_a")
    assert backward.consumed("w_pds_sls_it_lc_wk_a") == nightly.consumed("w_pds_sls_it_lc_wk_a")
    backward.cli("verify")


def test_overlap_counts_once_and_a_live_warehouse_keeps_its_date_and_dimensions(second):
    second.night(3, SALES=[sale("posted", "7", "1", -1, 2)])
    before, positions = second.sales, second.positions
    package = history(
        second,
        PRODUCT=ITEMS[:1],
        SALES=[
            sale("old", "007", "1", -1, 3),
            sale("posted", "7", "1", -1, 2),
            sale("z", "7", "1", 2, 50),
            sale("y", "7", "1", 9, 60),
        ],
        INVENTORY=[stock("007", "1", -6, 4), stock("gone", "1", -6, 1), stock("007", "1", 1, 77)],
    )
    output = second.cli("backfill", package)
    assert "covered by a night" in output and "after the business date" in output and "keeps its own PRODUCT" in output
    assert (second.date, second.sales, second.positions) == (day(3), before + 3, positions)
    assert {("SALES", "duplicate", "resend", 1), ("INVENTORY", "rejected", "unknown_item", 1)} < set(second.rejects)
    assert second.value("select count(*) from dw.w_product_d where delete_flg = 'Y'") == 0
    for table, department in (("w_rtl_inv_dp_wk_a", "d1"), ("w_rtl_inv_dp_wk_cur_a", "d2")):
        assert second.rows(
            f"""select node_id, inv_soh_qty from dw.{table} join dw.w_prod_cat_dh on row_wid = prod_dh_wid
            where wk_end_dt = '{day(-5)}' """
        ) == [(department, 4)]
    assert "Nothing to load" in second.cli("backfill", package)
    assert "last history batch" in second.cli("undo")
    assert (second.date, second.sales) == (day(3), before)


@pytest.mark.scenario
def test_a_changed_file_corrects_only_under_replace_and_a_replay_agrees(empty):
    first = dict(
        SALES=[sale("a", "7", "1", 1, 10), sale("b", "7", "1", 2, 20), sale("n", "new", "1", 2, 1)],
        INVENTORY=[stock("7", "1", n, 5) for n in (0, 1, 2)],
    )
    empty.cli("backfill", history(empty, **MASTERS, **first))
    changed = dict(SALES=[sale("b", "7", "1", 2, 25), sale("n", "new", "1", 2, 1)], INVENTORY=[stock("NA", "1", 1, 3)])
    assert "#MODE#REPLACE" in empty.cli("backfill", history(empty, "again.zip", **changed))
    assert empty.sales == 30
    empty.cli("backfill", history(empty, "again.zip", **changed, **REPLACE))
    assert (empty.sales, empty.positions) == (35, {("7", "1"): 5})
    assert empty.rows("select item, stock_units from rpt.stock_on_date order by day_dt") == [
        ("7", 5),
        ("NA", 3),
        ("7", 5),
    ]
    empty.night(3, SALES=[sale("late", "7", "1", 2, 100)])
    assert empty.sales == 135, "the history's #MODE# must not reach the nights"
    before = empty.facts()
    empty.cli("replay")
    assert empty.facts() == before
    empty.cli("verify")


@pytest.mark.scenario
def test_it_goes_on_after_a_stop_a_night_and_a_kill(shop):
    package = history(shop, SALES=[sale(f"h{n}", "7", "1", -n, 1) for n in range(3)])
    history(shop, "RAP_DATA_HIST.zip.1", SALES=[sale(f"i{n}", "7", "1", -n, 1000) for n in range(3)])
    command = ("backfill", package, "--backward", "--batch-rows", 2)
    assert "Run the same command to go on" in shop.cli(*command, "--max-batches", 1)
    assert shop.sales == 330 + 1001
    shop.night(2, SECOND)
    process = shop.start("dayclose", *command)
    while "as run" not in process.stdout.readline():
        assert process.poll() is None
    time.sleep(1)
    process.kill()
    process.wait()
    assert "Reading" not in shop.cli(*command)
    assert (shop.date, shop.sales) == (day(2), 330 + 1005 + 3003)


@pytest.mark.scenario
def test_later_history_moves_the_date_until_the_first_night(empty):
    rows = dict(SALES=[sale(n, "7", "1", n, 1) for n in (1, 5)], INVENTORY=[stock("7", "1", n, n) for n in (1, 4)])
    package = history(empty, **MASTERS, **rows)
    empty.cli("backfill", package, "--to", day(2))
    assert (empty.date, empty.positions) == (day(1), {("7", "1"): 1})
    empty.cli("backfill", package)
    assert (empty.date, empty.sales, empty.positions) == (day(5), 2, {("7", "1"): 4})
    assert empty.rows("select inv_soh_qty from dw.w_rtl_inv_sc_lc_dy_a order by day_dt") == [
        (1,),
        (1,),
        (1,),
        (4,),
        (4,),
    ]


@pytest.mark.scenario
def test_history_brings_earlier_periods_and_rates_but_not_todays(shop):
    earlier = calendar(day(-53), (4,))[0] | {"MCAL_YEAR": 2023}
    package = history(
        shop,
        CALENDAR=[earlier, *OPENING["CALENDAR"]],
        EXCH_RATE=[rate("0.1", "2023-01-01"), rate("0.9"), rate("0.9", "2024-01-10")],
        SALES=[sale("h", "7", "2", -40, 100), sale("i", "7", "2", 0, 100), sale("j", "7", "2", 0, "x")],
        **{"SALES.csv.ctx": "#REJECTLIMIT#1"},
    )
    shop.cli("backfill", package, "--batch-rows", 1)
    assert shop.sales == 330 + 10 + 50
    assert shop.rejects == [("SALES", "rejected", "malformed", 1)]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (dict(SALES=HEADERS["SALES"] + "a,7,1,20240101,one,1\n"), "SALES.csv line 2"),
        (dict(SALES=HEADERS["SALES"]), "no transactions or positions"),
        (dict(INVENTORY=[stock("7", "1", 0, 1), stock("7", "1", 0, 2)]), "Two different rows"),
    ],
)
def test_bad_history_is_refused(shop, files, message):
    assert message in shop.cli("backfill", history(shop, **files), code=1)
    assert shop.value("select count(*) from ops.batches") == 1


@pytest.mark.scenario
def test_a_night_between_batches_carries_the_newest_snapshot_and_overlapping_packages_count_once(empty):
    shared = sale("b", "7", "1", 2, 20)
    snapshots = [stock("7", "1", 1, 1), stock("7", "1", 3, 3)]
    one = history(empty, "a.zip", **MASTERS, SALES=[sale("a", "7", "1", 1, 1), shared], INVENTORY=snapshots)
    other = history(empty, "b.zip", SALES=[shared, sale("c", "7", "1", 3, 300)])
    assert "count once" in empty.cli("backfill", one, other, "--batch-rows", 3, "--max-batches", 1)
    empty.night(4, INVENTORY=[stock("NA", "1", 4, 4)])
    empty.night(5, SALES="broken", code=1)
    empty.cli("backfill", one, other)
    assert (empty.sales, empty.positions) == (321, {("7", "1"): 3, ("NA", "1"): 4})
    assert empty.status()["state"] == "failed", "a backfill must not hide the night that is owed"
