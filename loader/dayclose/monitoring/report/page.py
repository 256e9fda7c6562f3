"""Puts the report together."""

import time
from pathlib import Path
from typing import Any

import jinja2

from dayclose.batch import runs
from dayclose.core import console, disk
from dayclose.monitoring.report import charts
from dayclose.monitoring.report.queries import figures
from dayclose.monitoring.status import Status
from dayclose.warehouse.engine import Engine

REMEDIES = {
    "unknown_item": "Send the item in PRODUCT.csv, or run dayclose rejects admit.",
    "unknown_location": "Send the location in ORGANIZATION.csv, or run dayclose rejects admit.",
    "no_rate": "Send a rate for that currency and day in EXCH_RATE.csv.",
    "off_calendar": "Send the period in CALENDAR.csv, or discard the rows if their date is wrong.",
    "future_date": "They load on their day. If the date is wrong, run dayclose rejects discard.",
    "resend": "Nothing, unless they are real: then run dayclose rejects release.",
    "malformed": "Fix the lines and send them again. dayclose rejects shows them.",
}


def write(engine: Engine, target: Path) -> None:
    home, status = engine.home, Status.of(engine)
    run, today = status.run, status.published.business_dt
    nights = [run for run in runs.recent(home, 40) if run.state in ("published", "failed", "killed")][:21]
    found: dict[str, Any] = {
        "durations": nights and charts.durations(nights[::-1]),
        "timeline": run and charts.timeline(run),
    }
    if today:
        with engine.published() as db:
            found |= figures(db, today, set(status.stale))
        found["trading"] = {
            "Net sales by day, against 364 days before": charts.sales(found["sales"], today),
            "Net sales by department, four weeks": charts.departments(found["departments"]),
            "Stock on hand": charts.stock(found["stock"]),
        }
    templates = jinja2.Environment(loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True)
    templates.filters |= {"cell": console.cell, "clock": runs.clock}
    page = templates.get_template("page.html").render(
        found, status=status, run=run, nights=nights, remedies=REMEDIES, operations=home.operations, now=time.time()
    )
    target.parent.mkdir(parents=True, exist_ok=True)
    disk.write(target, page.encode(errors="replace"))
