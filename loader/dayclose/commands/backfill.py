"""Loads history: many days in one batch, through the same models as a night."""

from contextlib import closing
from datetime import date
from pathlib import Path

from dayclose.batch.entry import Entry, Span
from dayclose.batch.pipeline import Pipeline
from dayclose.batch.plan import BATCH_ROWS
from dayclose.batch.state import State
from dayclose.core import console, disk
from dayclose.ingest.history import with_series
from dayclose.ingest.package import Package


def run(
    state: State,
    pipeline: Pipeline,
    paths: list[Path],
    span: Span,
    force: bool,
    batch_rows: int = BATCH_ROWS,
    max_batches: int | None = None,
) -> None:
    state.require_warehouse(may_be_empty=True)
    entry = Entry(
        "history", state.published.business_dt or date.min, forced=force, span=span, settings=state.home.settings
    )
    packages, done = [Package(path) for path in with_series(paths)], 0
    with closing(pipeline.planner.plan(entry, packages, batch_rows)) as batches:
        for batch in batches:
            pipeline.run(batch)
            if batch.progress:
                console.say(batch.progress + "\n" * (not batch.is_last))
                if (done := done + 1) == max_batches and not batch.is_last:
                    return console.say("Run the same command to go on.")
    disk.remove(state.home.work / "history")
    loaded = "The history would load as shown" if pipeline.publisher.is_dry_run else "The history is loaded"
    console.say(f"{loaded if done else 'Nothing to load'}. The next night is {state.published.next_dt}.")
