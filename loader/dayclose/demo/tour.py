"""Runs the demo's nights, and shows what they made."""

from pathlib import Path

from dayclose import console, nights
from dayclose.batch import Batches
from dayclose.demo.retailer import MOVED, NEW, Retailer
from dayclose.warehouse import read_published

NOTES = {
    1: "The first night brings the calendar, the masters, opening stock and some days of earlier sales.",
    2: f"{NEW} sells before PRODUCT.csv lists it, so its rows are held.",
    3: f"{NEW} arrives, and its rows load by themselves. {MOVED} moves from Drinks to Pantry.",
    4: "A basket from three days ago comes late, and lands in its own day and week.",
}
BOTH_WAYS = """
    select department.node_desc, sum(as_was), sum(as_is)
    from (
        select prod_dh_wid, sls_amt as as_was, 0 as as_is from dw.w_rtl_sls_dp_wk_a
        union all
        select prod_dh_wid, 0, sls_amt from dw.w_rtl_sls_dp_wk_cur_a
    )
    join dw.w_prod_cat_dh as department on department.row_wid = prod_dh_wid
    group by all order by all
"""
NEXT = """    import duckdb
    duckdb.connect({path!r}, read_only=True).sql('''
        select org_desc, wk_end_dt, sum(sls_amt) as sales
        from dw.w_rtl_sls_it_lc_wk_a join dw.w_int_org_d on row_wid = org_wid
        group by all order by all''').show()"""


def run(batches: Batches, folder: Path, count: int) -> None:
    packages = Retailer().write(folder / "packages", count)
    console.say(f"Larkfield Home & Pantry is a made-up chain. Its packages are in {folder / 'packages'}.\n")
    for number, package in enumerate(packages, 1):
        console.say(f"Night {number} of {count}. {NOTES.get(number, '')}")
        nights.run(batches, [package], None, False)
    with read_published(batches.home) as db:
        console.say("Sales in USD by department: under each day's hierarchy, and all under today's.")
        console.table(["Department", "As-was", "As-is"], db.execute(BOTH_WAYS).fetchall())
    console.say("\nTry this next, in Python:\n")
    console.say(NEXT.format(path=str(folder / "warehouse" / "retail.duckdb")))
