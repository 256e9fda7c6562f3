"""Which days of a history are left to load, and in which batches."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import Any

from dayclose.core.project import Project
from dayclose.core.sql import Database, name
from dayclose.ingest.history import History
from dayclose.warehouse.engine import Engine

Day = dict[str, Any]
END_OF_TIME = "2100-01-01"


@dataclass
class Covered:
    """What the warehouse holds already. Dates are ISO text, which sorts as they do."""

    by_night: set[tuple[str, str]] = field(default_factory=set)
    # For each interface, the first night that brought a row of it.
    first_night: dict[str, str] = field(default_factory=dict)
    by_history: dict[tuple[str, str], str] = field(default_factory=dict)

    @classmethod
    def read(cls, engine: Engine) -> "Covered":
        covered = cls()
        if engine.has_published():
            with engine.published() as db:
                for interface, day, rows in db.rows("""
                    select interface, business_dt, rows_read from ops.files join ops.batches using (batch_id)
                    where kind = 'night' order by batch_id"""):
                    covered.by_night.add((interface, str(day)))
                    if rows:
                        covered.first_night.setdefault(interface, str(day))
                loaded = db.rows("select interface, day_dt, digest from ops.history_days order by batch_id")
                covered.by_history = {(interface, str(day)): digest for interface, day, digest in loaded}
                covered.by_night |= extracted_days(db) - covered.by_history.keys()
        return covered


def extracted_days(db: Database) -> set[tuple[str, str]]:
    """A first extract brings the source's whole ledger, in rows that a history file's need not equal."""
    found = set()
    for entity, floor in db.rows("""
        select entity, min(coalesce(floor_dt, date '1900-01-01')) from ops.fdl_control
        where entity || '_totals' in (select table_name from information_schema.tables) group by entity"""):
        days = db.rows(f"select day_dt from ops.{name(entity + '_totals')} where day_dt > date '{floor}'")
        found |= {(entity.upper(), str(day)) for (day,) in days}
    return found


def sort_days(
    history: History, project: Project, covered: Covered, wanted: list[Day], today: str
) -> tuple[list[Day], dict[tuple[str, str], list[Day]]]:
    """The days to load, as rows of ops.history_days, and the others by interface and reason."""
    due, skipped = [], defaultdict(list)
    for day in wanted:
        interface, when = key = day["interface"], day["day_dt"]
        is_snapshot, may_correct = project.table_of(interface).kind == "positions", history.mode(interface) == "REPLACE"
        first_night = covered.first_night.get(interface, END_OF_TIME)
        if when > today:
            skipped[interface, "after the business date"].append(day)
        elif covered.by_history.get(key) == day["digest"]:
            skipped[interface, "already loaded"].append(day)
        elif when >= first_night if is_snapshot else key in covered.by_night and not may_correct:
            skipped[interface, "covered by a night"].append(day)
        elif key in covered.by_history and not may_correct:
            reason = "loaded with other contents: to correct them, put #MODE#REPLACE in a context file"
            skipped[interface, reason].append(day)
        else:
            until = None
            if is_snapshot:
                others = [(other["interface"], other["day_dt"]) for other in history.days] + list(covered.by_history)
                later = (then for other, then in others if other == interface and when < then <= today)
                end = min([first_night, *later])
                until = end if end == END_OF_TIME else str(date.fromisoformat(end) - timedelta(days=1))
            due.append(day | {"holds_until": until, "corrects": key in covered.by_history or key in covered.by_night})
    return due, skipped


def in_batches(due: list[Day], rows: int, backward: bool) -> list[list[Day]]:
    """Whole days, up to about `rows` rows a batch."""
    by_date = defaultdict(list)
    first = (max if backward else min)((day["day_dt"] for day in due), default="")
    for day in due:
        # Today's positions go first, so that a night between two batches carries them on.
        by_date[first if day["holds_until"] == END_OF_TIME else day["day_dt"]].append(day)
    batches: list[list[Day]] = []
    for when in sorted(by_date, reverse=backward):
        if not batches or count(batches[-1] + by_date[when]) > rows:
            batches.append([])
        batches[-1] += by_date[when]
    if len(batches) > 1 and count(batches[-1]) * 10 < rows:
        batches[-2:] = [batches[-2] + batches[-1]]  # A few rows are not worth a build and a publish of its own.
    return batches


def count(days: list[Day]) -> int:
    return sum(day["row_count"] for day in days)
