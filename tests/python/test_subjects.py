"""Stock movements, prices, costs and lookups: across a reclassification, a back-posted row and a rerun."""

from datetime import date

import pytest

from dayclose.core.project import Project
from shop import ITEMS, ROOT, SECOND, STORES, copy_home, day, item, store

END_OF_TIME = date(2100, 1, 1)
# Interface: the short name in its tables, its quantity and amount, its other columns, and an export column for each.
MOVEMENTS = {
    "RECEIPT": ("invrc", "invrc_qty", "invrc_cost_amt", {}, "receipts_po_units, receipts_po_cost"),
    "ADJUSTMENT": ("invadj", "invadj_qty", "invadj_cost_amt", {"INVADJ_TYPE_CODE": 22}, "shrink_units, shrink_cost"),
    "TRANSFER": ("invtsf", "tsf_qty", "tsf_cost_amt", {"FROM_ORG_NUM": 1}, "tsf_in_units, tsf_in_cost"),
    "RTV": ("invrtv", "rtv_qty", "rtv_cost_amt", {"SUPPLIER_NUM": "s"}, "rtv_units, rtv_cost"),
    "MARKDOWN": ("mkdn", "mkdn_qty", "mkdn_amt", {}, "markdown_reg_units, markdown_reg_retail"),
}


def fact(item, store, night, **more):
    return dict(ITEM=item, ORG_NUM=store, DAY_DT=day(night)) | more


def moved(interface, item, night, units, document=""):
    """At the Canadian store, where 10 a unit is 5 in the primary currency."""
    _, quantity, amount, more, _ = MOVEMENTS[interface]
    return fact(item, "2", night, DOC_NUM=document, **more) | {
        quantity.upper(): units,
        f"{amount.upper()}_LCL": units * 10,
    }


def as_dat(interface, rows):
    [table] = [table for table in Project(ROOT).tables if table.interface == interface]
    lines = ["|".join(str(row.get(column.name.upper(), "")) for column in table.columns) + "\n" for row in rows]
    return {table.dat: "".join(lines)}


@pytest.fixture(scope="module")
def chain(after_first, tmp_path_factory):
    """Night 2 comes as CSV. Night 3 comes as DAT, moves item 007 and back-posts, and is then undone and run again."""
    shop = copy_home(after_first, tmp_path_factory.mktemp("chain"))
    files = {name: [moved(name, "007", 2, 1, "a"), moved(name, "new", 2, 16, "b")] for name in MOVEMENTS}
    files["ADJUSTMENT"].append(moved("ADJUSTMENT", "7", 2, 99) | {"INVADJ_TYPE_CODE": 41})
    shop.night(
        2,
        files,
        PRICE=[fact(number, "2", 2, SELLING_UNIT_RTL_AMT_LCL=8) for number in ("007", "7", "new")],
        COST=[fact("007", "2", 2, SUPPLIER_NUM=name, NET_COST_AMT_LCL=cost) for name, cost in (("s", 2), ("t", 4))],
        SUPPLIER="SUPPLIER_NUM,SUPPLIER_DESC\ns,Old name\nt,Kept\n",
        PROMOTION="PROMO_ID,PROMO_NAME,START_DT\np,Winter,20240101\n",
        ATTR="ATTR_GROUP_ID,ATTR_GROUP_DESC,ATTR_VALUE_ID,ATTR_VALUE_DESC\nc,Colour,r,Red\n",
        PROD_ATTR="ITEM,ATTR_GROUP_ID,ATTR_VALUE_ID\n007,c,r\n7,c,r\nnew,c,r\n",
    )
    rows = {name: [moved(name, "007", 3, 2, "c"), moved(name, "007", 1, 4), files[name][0]] for name in MOVEMENTS}
    rows["PRICE"] = [fact("7", "2", 2, SELLING_UNIT_RTL_AMT_LCL=6)]
    rows["COST"] = [fact("007", "2", 2, SUPPLIER_NUM="t", NET_COST_AMT_LCL=6)]
    rows["SUPPLIER"] = [dict(SUPPLIER_NUM="s", SUPPLIER_DESC="New name")]
    rows["PROMOTION"] = [dict(PROMO_ID="p", PROMO_NAME="Spring")]
    rows["ATTR"] = [dict(ATTR_GROUP_ID="c", ATTR_VALUE_ID="r", ATTR_VALUE_DESC="Ruby")]
    rows["PROD_ATTR"] = [dict(ITEM="7", ATTR_GROUP_ID="c")]
    rows["PRODUCT_TL"] = [dict(ITEM="007", LANGUAGE_CODE="FR", ITEM_DESC="Thé")]
    rows["ORGANIZATION_TL"] = [dict(ORG_NUM="2", LANGUAGE_CODE="FR", ORG_DESC="Montréal")]
    package = shop.package(
        3,
        {name: text for interface in rows for name, text in as_dat(interface, rows[interface]).items()},
        PRODUCT=[*SECOND["PRODUCT"], item("new", "s1", "c1", "d1", ITEM_DESC="Novelty")],
    )
    shop.cli("run", package)
    once = shop.tables(["dw"])
    shop.cli("undo")
    shop.cli("load", package)
    shop.dbt("build")
    shop.dbt("build")
    shop.cli("publish")
    assert shop.tables(["dw"]) == once
    return shop


@pytest.mark.scenario
def test_every_subject_is_right(chain):
    """One test, so that the nights are built once however the tests are spread over processes."""
    for check in (movements, receipts_by_subclass, transfers_out, prices_and_costs, lookups):
        check(chain)
    assert "equal a rebuild" in chain.cli("verify")


def movements(chain):
    for interface, (short, quantity, amount, _, exported) in MOVEMENTS.items():
        assert chain.rows(f"""select item, lvl6_prodcat_id, day_dt, posted_dt, {quantity}, {amount}
            from dw.w_rtl_{short}_it_lc_dy_f join dw.w_product_d on row_wid = prod_wid
            where item <> '7' order by item, day_dt""") == [
            ("007", "d1", day(1), day(3), 4, 20),
            ("007", "d1", day(2), day(2), 1, 5),
            ("007", "d2", day(3), day(3), 2, 10),
            ("new", "d1", day(2), day(3), 16, 80),
        ]
        assert chain.rows(f"""select item, eow_date, {exported} from rdx.w_pds_{short}_it_lc_wk_a
            where run_id = 6 and location = '2' order by all""") == [
            ("007", day(2), 5, 25),
            ("007", day(9), 2, 10),
            ("new", day(2), 16, 80),
        ]
        assert (interface, "duplicate", "resend", 1) in chain.rejects


def receipts_by_subclass(chain):
    assert chain.by_department("w_rtl_invrc_sc_lc_wk_a", "invrc_qty") == {"d1": 21, "d2": 2}
    assert chain.by_department("w_rtl_invrc_sc_lc_wk_cur_a", "invrc_qty") == {"d1": 16, "d2": 7}


def transfers_out(chain):
    assert chain.rows("""select location, sum(tsf_in_units), sum(tsf_out_units) from rdx.w_pds_invtsf_it_lc_wk_a
        where run_id = 6 group by all order by all""") == [("1", 0, 23), ("2", 23, 0)]


def prices_and_costs(chain):
    members = "join dw.w_product_d on row_wid = prod_wid order by all"
    assert chain.rows(
        f"select item, from_dt, to_dt, selling_unit_rtl_amt from dw.w_rtl_price_it_lc_dy_f {members}"
    ) == [
        ("007", day(2), day(2), 4),
        ("007", day(3), END_OF_TIME, 4),
        ("7", day(2), day(2), 4),
        ("7", day(3), END_OF_TIME, 3),
        ("new", day(3), END_OF_TIME, 4),
    ]
    assert chain.rows(f"select supplier_num, lvl6_prodcat_id, net_cost_amt from dw.w_rtl_cost_it_lc_g {members}") == [
        ("s", "d2", 1),
        ("t", "d2", 3),
    ]


def lookups(chain):
    def exported(table, columns):
        return chain.rows(f"select {columns} from rdx.w_pds_{table}_d where run_id = 6 order by all")

    assert exported("supplier", "supplier_desc") == [("Kept",), ("New name",)]
    assert exported("promotion", "promo_name") == [("Spring",)]
    assert exported("product_attr", "item, attr_value_desc") == [("007", "Ruby"), ("new", "Ruby")]
    assert chain.value("select count(*) from dw.w_rtl_item_grp1_d where item = '007'") == 2
    assert exported("product_tl", "item, item_desc") == [("007", "Thé"), ("7", "7"), ("NA", "NA"), ("new", "Novelty")]
    assert ("2", "Montréal") in exported("organization_tl", "location, loc_name")


@pytest.mark.scenario
def test_a_row_without_a_document_follows_the_same_resend_rule(shop):
    here, there = moved("RECEIPT", "7", 2, 1), moved("RECEIPT", "7", 2, 2) | {"ORG_NUM": "1"}
    shop.night(2, RECEIPT=[here, there])
    shop.night(3, RECEIPT=[here, there, there, moved("RECEIPT", "NA", 2, 4)])
    assert shop.value("select sum(invrc_qty) from dw.w_rtl_invrc_it_lc_wk_a") == 1 + 2 + 2 + 4
    assert shop.rejects == [("RECEIPT", "duplicate", "resend", 2)]


@pytest.mark.scenario
def test_a_transfer_waits_for_the_location_that_it_left(shop):
    shop.night(2, TRANSFER=[moved("TRANSFER", "7", 2, 1) | {"FROM_ORG_NUM": "9"}])
    assert shop.rejects == [("TRANSFER", "held", "unknown_location", 1)]
    shop.cli("rejects", "admit")
    shop.night(3, PRODUCT=ITEMS, ORGANIZATION=[*STORES, store("9", "t1", "r1")])
    assert shop.value("select tsf_out_units from rdx.w_pds_invtsf_it_lc_wk_a where location = '9'") == 1


def test_a_subject_that_was_never_sent_runs_nothing_and_has_empty_tables(after_second):
    assert after_second.value("select max(batch_id) from ops.c_load_dates where table_name like '%invrc%'") == 1
    assert after_second.value("select count(*) from dw.w_rtl_invrc_it_lc_wk_a") == 0


def test_two_rows_for_one_supplier_refuse_the_night(shop):
    assert "SUPPLIER_NUM s" in shop.night(2, SUPPLIER="SUPPLIER_NUM,SUPPLIER_DESC\ns,One\ns,Other\n", code=1)
