"""`dayclose check`: a night or a history, on a scratch copy of the home."""

from datetime import date
from pathlib import Path

from dayclose.batch.entry import Span
from dayclose.batch.night import day_of_sales, nights_in
from dayclose.batch.scratch import in_a_copy
from dayclose.batch.state import State
from dayclose.commands import backfill
from dayclose.core import console
from dayclose.core.errors import Refusal
from dayclose.core.project import Project
from dayclose.ingest.delivery import dates_of
from dayclose.ingest.package import Package
from dayclose.warehouse.engine import Engine


def is_history(state: State, project: Project, packages: list[Package]) -> bool:
    """Packages with no date are a night only if their sales end on the day that is due."""
    if any(package.is_history for package in packages):
        return True
    if any(dates_of(packages, None)) or any(package.is_reprocess for package in packages):
        return False
    return not state.published.is_live or day_of_sales(state, project, packages) != state.published.next_dt


def check(engine: Engine, project: Project, paths: list[Path], given: date | None, span: Span, force: bool) -> None:
    engine.home.require_duckdb("A dry run", "`dayclose load` makes the same checks, and publishes nothing.")
    State(engine).require_warehouse(may_be_empty=True)
    packages = [Package(path) for path in paths]
    with in_a_copy(engine.home, project) as pipeline:
        if span != Span() or (not given and is_history(pipeline.state, project, packages)):
            console.say("Checking it as history, for `dayclose backfill`. For a night, give --date.")
            backfill.run(pipeline.state, pipeline, paths, span, force)
            return console.say("Nothing was changed.")
        night, *others = nights_in(pipeline.state, project, paths, given, force)
        if others:
            raise Refusal("These packages make several nights. Check one night at a time.")
        if entry := pipeline.stage(*night):
            pipeline.builder.preview(entry).show_details()
            console.say(f"{entry.business_dt} would load as shown. Nothing was changed.")
