"""Files whose reading depends on what the warehouse has seen, through run, backfill and intraday."""

import gzip

import pytest

from shop import OPENING, as_csv, day, sale, write_zip


def returned(trx, night, amount, item="7"):
    return sale(trx, item, "1", night, 0, 0, RET_QTY=1 if amount > 0 else -1, RET_AMT_LCL=amount)


def net_sales(shop):
    return shop.value("select sum(net_sales) from rpt.store_sales_live")


@pytest.mark.scenario
def test_negative_returns_are_refused_unless_they_take_one_back_or_are_declared(shop):
    till = shop.folder / "till.csv.gz"
    till.write_bytes(gzip.compress(as_csv([returned("d", 2, -20)]).encode()))
    assert "#RETURNSIGN#negative#" in shop.cli("intraday", till, code=1)
    assert "#RETURNSIGN#negative#" in shop.night(2, SALES=[returned("d", 2, -20)], code=1)
    history = {"SALES": [returned("h", 0, -3, "NA")]}
    assert "#RETURNSIGN#negative#" in shop.cli("backfill", write_zip(shop.folder / "a.zip", history), code=1)

    till.with_name("till.csv.gz.ctx").write_text("#RETURNSIGN#negative#")
    shop.cli("intraday", till)
    shop.night(2)
    assert net_sales(shop) == 330 - 20
    assert "#RETURNSIGN#" in shop.night(3, SALES=[returned("e", 3, -20), returned("f", 3, -30)], code=1)
    shop.night(3, SALES=[returned("e", 2, -20)])
    assert net_sales(shop) == 330


def test_an_intraday_file_with_retyped_ids_is_refused(shop):
    (till := shop.folder / "till.csv").write_text(as_csv([sale("d", "7", "1.0", 2, 5)]))
    assert "ORG_NUM 1.0 is unknown, and looks like 1" in shop.cli("intraday", till, code=1)


def test_a_header_that_changes_its_order_under_a_column_list_is_a_guard(tiny):
    listed = "#SKIPHEADERS#1#\n#COLUMNLIST#\nSLS_TRX_ID ITEM ORG_NUM DAY_DT SLS_QTY {}\n"
    context = {"SALES.csv.ctx": listed.format("SLS_AMT_LCL SLS_DISC_AMT_LCL")}
    tiny.night(2, context, SALES=f"No,Sku,Shop,Day,Units,Net,Off\nd,7,1,{day(2)},1,100,5\n")
    swapped = f"No,Sku,Shop,Day,Units,Off,Net\ne,7,1,{day(3)},1,5,100\n"
    assert "has Off as column 6, which #COLUMNLIST# takes for SLS_AMT_LCL" in tiny.night(3, SALES=swapped, code=1)
    tiny.night(3, {"SALES.csv.ctx": listed.format("SLS_DISC_AMT_LCL SLS_AMT_LCL")}, SALES=swapped)
    assert tiny.sales == 350 + 200


@pytest.mark.scenario
def test_what_the_release_archived_is_replayed_as_it_was_read(empty):
    sales = [returned("d", 2, -20) | {"DAY_DT": f"{day(2)}T01:00:00Z", "PROMO_ID": "nan"}]
    retyped = [row | {"TOP_PRODCAT_ID": "1.0"} for row in OPENING["PRODUCT"]]
    empty.released("run", empty.package(1, OPENING), empty.package(2, SALES=sales, PRODUCT=retyped))
    for _ in range(2):
        empty.cli("replay")
    assert net_sales(empty) == 330 + 20
