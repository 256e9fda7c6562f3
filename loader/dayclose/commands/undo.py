"""`dayclose undo`."""

from dayclose.batch.pipeline import Pipeline
from dayclose.batch.state import State
from dayclose.core import console, disk
from dayclose.core.errors import Refusal
from dayclose.warehouse.duckdb import intraday


def undo(state: State, pipeline: Pipeline) -> None:
    state.require_warehouse()
    last = state.published
    if not (state.engine.can_undo(last) if last.restore_point else last.batch_id == state.archive.highest):
        raise Refusal(
            f"Only the last night can be undone, and the warehouse is already back at {last.business_dt}. "
            "To correct an earlier night, run `dayclose replay --from DATE PACKAGE`."
        )
    if not last.restore_point:
        state.archive.set_head(0)
    state.engine.undo(last)
    state.reload()
    disk.remove(state.home.pending)
    pipeline.stager.reset()
    if state.home.published.exists():
        intraday.repair_view(state.home, pipeline.project)
    now = state.published.business_dt
    taken = "the last history batch" if last.undo_kind == "history" else last.business_dt
    console.say(f"Took back {taken}. " + (f"The warehouse is at {now}." if now else "The home is empty."))
    pipeline.journal.enter("publishing", business_date=str(last.business_dt), title=str(taken))
    pipeline.publisher.announce("undone")
