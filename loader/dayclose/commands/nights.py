"""`dayclose run`, and the same in steps: `check`, `load` and `publish`."""

from datetime import date
from pathlib import Path

from dayclose.batch.night import nights_in
from dayclose.batch.pipeline import Pipeline
from dayclose.batch.state import State
from dayclose.core import console
from dayclose.core.errors import Refusal


def run(state: State, pipeline: Pipeline, paths: list[Path], given: date | None, force: bool) -> None:
    for entry, packages in nights_in(state, paths, given, force):
        pipeline.run_night(entry, packages)


def check(state: State, pipeline: Pipeline, paths: list[Path], given: date | None, force: bool) -> None:
    """For a scratch copy of the home."""
    night, *others = nights_in(state, paths, given, force)
    if others:
        raise Refusal("These packages make several nights. Check one night at a time.")
    if entry := pipeline.stage_night(*night):
        pipeline.builder.preview(entry).show_details()
        console.say(f"{entry.business_dt} would load as shown. Nothing was changed.")


def load(state: State, pipeline: Pipeline, paths: list[Path], given: date | None, force: bool) -> None:
    night, *others = nights_in(state, paths, given, force)
    if others:
        raise Refusal("These packages make several nights, and one is staged at a time. Use `dayclose run`.")
    if entry := pipeline.stage_night(*night):
        pipeline.builder.validate(entry)
        console.say(f"Staged {entry.business_dt}. Next: `dbt build`, then `dayclose publish`.")


def publish(state: State, pipeline: Pipeline) -> None:
    if entry := state.pending:
        return pipeline.publisher.publish(entry, pipeline.builder.reconcile(entry))
    state.require_warehouse()
    console.say(f"Nothing new is staged. {state.published.business_dt} is already published.")
