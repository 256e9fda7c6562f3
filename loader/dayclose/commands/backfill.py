"""Loads history: many days in one batch, through the same models as a night."""

from dataclasses import replace
from datetime import date
from pathlib import Path

from dayclose.batch.archive import Entry
from dayclose.batch.history import FOR_THE_PAST, masters
from dayclose.batch.history_plan import Covered, Day, count, in_batches, sort_days
from dayclose.batch.pipeline import Pipeline
from dayclose.batch.state import State
from dayclose.core import console, disk
from dayclose.core.errors import Refusal
from dayclose.ingest.history import with_series
from dayclose.ingest.package import Package


def run(
    state: State,
    pipeline: Pipeline,
    paths: list[Path],
    start: date | None,
    end: date | None,
    backward: bool,
    batch_rows: int,
    max_batches: int | None,
    force: bool,
) -> None:
    state.require_warehouse(may_be_empty=True)
    project, published = pipeline.project, state.published
    entry = Entry("history", published.business_dt or date.min, forced=force, settings=state.home.settings)
    history = pipeline.read_history(entry, [Package(path) for path in with_series(paths)])
    entry.packages, entry.digest = history.packages, history.digest
    wanted = [day for day in history.days if str(start or date.min) <= day["day_dt"] <= str(end or date.max)]
    if not wanted:
        raise Refusal(f"The packages hold no transactions or positions{' for those dates' if start or end else ''}.")
    if not published.is_live:
        entry.business_dt = max(entry.business_dt, date.fromisoformat(max(day["day_dt"] for day in wanted)))
    due, skipped = sort_days(history, project, Covered.read(state.engine), wanted, str(entry.business_dt))
    if repeats := history.repeats:
        console.say(f"{len(repeats):,} days are the same in two files, from {repeats[0][1]}. They count once.")
    for (interface, reason), days in skipped.items():
        console.say(f"Skipped {interface}, {extent(days)}: {reason}.")
    if due and entry.business_dt == published.business_dt and (left_out := masters(project, history) - FOR_THE_PAST):
        console.say(f"The warehouse keeps its own {', '.join(sorted(left_out))}.")

    if published.business_dt and entry.business_dt > published.business_dt:
        pipeline.run_history(entry, history)  # The date and the masters move first, as on a night.
    plan = in_batches(due, batch_rows, backward)
    total = len(plan)
    for number in range(1, min(total, max_batches or total) + 1):
        pipeline.run_history(replace(entry, history=plan.pop(0)), history)
        left = [day for days in plan for day in days]
        done = round(20 * (1 - count(left) / count(due)))
        console.say(f"[{'#' * done:.<20}] Batch {number} of {total}." + (f" Left: {extent(left)}.\n" if left else ""))
    if plan:
        return console.say("Run the same command to go on.")
    disk.remove(Path(history.folder))
    console.say(
        f"{'The history is loaded' if due else 'Nothing to load'}. The next night is {state.published.next_dt}."
    )


def extent(days: list[Day]) -> str:
    dates = {day["day_dt"] for day in days}
    return f"{count(days):,} rows of {len(dates):,} days from {min(dates)} to {max(dates)}"
