"""`dayclose skip-to`, `rebuild` and `maintain`, which need no files."""

from datetime import date

from dayclose.batch.entry import Entry
from dayclose.batch.pipeline import Pipeline
from dayclose.batch.state import State
from dayclose.core import console
from dayclose.core.errors import Refusal
from dayclose.dbt.selection import derived_tables, stored_behind, with_descendants


def skip_to(state: State, pipeline: Pipeline, day: date) -> None:
    state.require_warehouse()
    today = state.published.business_dt
    assert today
    if day < today:
        raise Refusal(f"The warehouse is at {today}, and skip-to only moves forward. To go back, use `dayclose undo`.")
    if day != today:
        pipeline.apply(Entry("skip", day, settings=state.home.settings))
    console.say(f"The warehouse is at {day}, and needs {state.published.next_dt} next.")


def rebuild(state: State, pipeline: Pipeline, tables: list[str]) -> None:
    entry, nodes = state.amendment(), pipeline.dbt.nodes
    derived = {node.alias: node.id for node in derived_tables(nodes)}
    behind = {node.alias: stored_behind(nodes, id) & {*derived.values()} for id, node in nodes.items()}
    known = {node.alias for node in nodes.values() if behind[node.alias] or node.schema == "rdx"}
    names = [table.lower().rpartition(".")[2] for table in tables]
    if unknown := [name for name in names if name not in known]:
        raise Refusal(
            f"{', '.join(unknown)} cannot be rebuilt from the base facts. These can: {', '.join(sorted(derived))}. "
            "Naming an export gives a full run. For anything else there is `dayclose replay`."
        )
    affected = with_descendants(nodes, {id for name in names for id in behind[name]})
    entry.rebuild = sorted(name for name, id in derived.items() if id in affected)
    entry.full_exports = True  # What consumers hold may have come from the table that was wrong.
    pipeline.apply(entry)


def maintain(state: State, pipeline: Pipeline, keep_seconds: float) -> None:
    if state.engine.is_file:
        raise Refusal("`dayclose maintain` does not apply on DuckDB, where the nights compact the file themselves.")
    state.require_warehouse()
    if (pending := state.pending) and pending.kind == "night":
        raise Refusal(f"{pending.title} is staged and not published. Maintain after it is.")
    pipeline.stager.reset()
    state.engine.maintain(keep_seconds)
