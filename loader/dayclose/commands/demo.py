"""Runs the demo's nights, and shows what they made."""

import shlex
from pathlib import Path

from dayclose.batch.pipeline import Pipeline
from dayclose.batch.state import State
from dayclose.commands import nights
from dayclose.core import console
from dayclose.core.errors import Refusal
from dayclose.demo.retailer import FIRST_NIGHT, MOVED, NEW, Retailer

NOTES = {
    1: "The first night brings the calendar, the masters, opening stock and some days of earlier sales.",
    2: f"{NEW} sells before PRODUCT.csv lists it, so its rows are held.",
    3: f"{NEW} arrives, and its rows load by themselves. {MOVED} moves from Drinks to Pantry.",
    4: "A basket from three days ago comes late, and lands in its own day and week.",
}
BOTH_WAYS = """
    select dept_name, sum(as_was_net_sales), sum(as_is_net_sales) from rpt.as_was_and_as_is group by all order by all
"""
NEXT = "select wk_end_dt, loc_name, net_sales, margin, baskets from rpt.weekly_store_trading order by 1, 2"


def run(state: State, pipeline: Pipeline, folder: Path, count: int) -> None:
    if state.published.batch_id and min(state.published.digests, default=None) != FIRST_NIGHT:
        raise Refusal(f"{state.home.root} holds another warehouse. Give the demo an empty folder as --home.")
    packages = Retailer().write(folder / "packages", count)
    console.say(f"Larkfield Home & Pantry is a made-up chain. Its packages are in {folder / 'packages'}.\n")
    for number, package in enumerate(packages, 1):
        console.say(f"Night {number} of {count}. {NOTES.get(number, '')}")
        nights.run(state, pipeline, [package], None, False)
    with state.engine.published() as db:
        console.say("Net sales in USD by department: under each day's hierarchy, and all under today's.")
        console.table(["Department", "As-was", "As-is"], db.rows(BOTH_WAYS))
    console.say(f'\nTry this next:\n\n    dayclose query --home {shlex.quote(str(state.home.root))} "{NEXT}"')
