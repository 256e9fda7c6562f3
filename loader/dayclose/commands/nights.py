"""`dayclose run`, and the same in steps: `load` and `publish`."""

from datetime import date
from pathlib import Path

from dayclose.batch.entry import Entry
from dayclose.batch.night import nights_in
from dayclose.batch.pipeline import Pipeline
from dayclose.batch.state import State
from dayclose.core import console
from dayclose.core.errors import Refusal


def run(state: State, pipeline: Pipeline, paths: list[Path], given: date | None, force: bool) -> None:
    for entry, packages in nights_in(state, pipeline.project, paths, given, force):
        pipeline.apply(entry, packages)


def load(state: State, pipeline: Pipeline, paths: list[Path], given: date | None, force: bool) -> None:
    night, *others = nights_in(state, pipeline.project, paths, given, force)
    if others:
        raise Refusal("These packages make several nights, and one is staged at a time. Use `dayclose run`.")
    if entry := pipeline.stage(*night):
        pipeline.builder.validate(entry)
        console.say(f"Staged {entry.business_dt}. Next: `dbt build`, then `dayclose publish`.")


def is_only_an_edit(entry: Entry) -> bool:
    return entry.kind == "amendment" and not (entry.decisions or entry.placeholders or entry.full_exports)


def publish(state: State, pipeline: Pipeline) -> None:
    state.require_warehouse(may_be_empty=True)
    if (entry := state.pending) and is_only_an_edit(entry):
        entry = None  # An earlier publish failed on it, and the project may have been put right since.
    if entry and pipeline.stager.is_staged(entry):
        return pipeline.publisher.publish(entry, pipeline.builder.reconcile(entry))
    if entry := state.failed_night or entry:
        again = "`dayclose load`" if entry.kind == "night" else "its command"
        raise Refusal(f"{entry.title} is not wholly staged, or work/ has changed since. Run {again} again.")
    if folder := state.next_night_folder:
        raise Refusal(f"{folder} is damaged, and nothing was published. Run `dayclose load` again.")
    state.require_warehouse()
    if state.published.project != pipeline.project.fingerprint:
        console.say("No night is staged, but the project has changed. Building its new and changed models.")
        return pipeline.apply(state.amendment())
    console.say(f"Nothing new is staged. {state.published.business_dt} is already published.")
