"""Nodes that are renamed, and ids that a spreadsheet has retyped."""

import pytest

from shop import ITEMS, OPENING, STORES, item, sale, store


def teas(department):
    """Classes have only local ids, and a third of the items have none."""
    levels = dict(LVL6_PRODCAT_ID=department, LVL7_PRODCAT_ID="G", LVL8_PRODCAT_ID="V", TOP_PRODCAT_ID="1")
    return [*ITEMS, *(dict(ITEM=f"t{n}", LVL5_PRODCAT_ID=["", "black", "green"][n % 3], **levels) for n in range(103))]


@pytest.mark.scenario
def test_a_renamed_node_is_a_guard_and_keeps_its_history_once_declared(empty):
    empty.night(1, OPENING, PRODUCT=teas("Tea"), SALES=[sale("a", "t1", "1", 1, 10)])
    keys = "select row_wid, level_name from dw.w_prod_cat_dh order by 1"
    before, renamed = empty.rows(keys), teas("Builder's tea")[:-1]
    output = empty.night(2, PRODUCT=renamed, code=1)
    assert "DEPARTMENT,Tea,Builder's tea   (102 members)" in output and "(node_renamed: 1)" in output

    header = "LEVEL_NAME,OLD_ID,NEW_ID\n"
    assert "DEPARTMENT d1 to d2" in empty.night(2, PRODUCT=renamed, RENAME=header + "DEPARTMENT,d1,d2\n", code=1)
    declared = header + "Department,Tea,Builder's tea\nREGION,r1,North\n"
    stores = [store("1", "t1", "North"), STORES[1]]
    empty.night(2, PRODUCT=renamed, ORGANIZATION=stores, RENAME=declared, SALES=[sale("b", "t1", "1", 2, 5)])
    empty.night(3, PRODUCT=teas("Builder's tea"), RENAME=declared)
    assert empty.rows(keys) == before
    assert empty.value("select count(*) from dw.reclassifications") == 0
    assert empty.by_department("w_rtl_sls_dp_wk_a") == {"Builder's tea": 15}
    assert empty.rows("select distinct region from rpt.daily_trading") == [("North",)]
    assert empty.value("select distinct class_id from rdx.w_pds_product_d where item = 't1'") == "Builder's tea~black"
    empty.cli("verify")


@pytest.mark.scenario
def test_retyped_ids_refuse_a_master_and_are_named_in_held_rows(shop):
    output = shop.night(
        2,
        PRODUCT=[item("07", "s1", "c1", "d1", TOP_PRODCAT_ID="1.0")],
        ORGANIZATION=[store("1.0", "t1", "r1"), STORES[1]],
        code=1,
    )
    for words in ("ITEM 07 is new, and looks like 007", "company 1.0 is new, and looks like 1", "ORG_NUM 1.0 is new"):
        assert words in output

    shop.configure(placeholders=True)
    output = shop.night(2, SALES=[sale("d", "NA", "2.0", 2, 5), sale("e", "new", "1", 2, 7)])
    assert "Location 2.0 looks like 2, retyped" in output and "Added: 1 at item level (new)" in output
    assert shop.rows("select state, detail from ops.rejects") == [("held", "Location 2.0 looks like 2")]
