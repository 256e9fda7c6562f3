"""Gives readers a built batch, and tells of it."""

from dataclasses import dataclass
from datetime import timedelta

from dayclose.batch import hooks
from dayclose.batch.archive import Entry
from dayclose.batch.journal import Journal
from dayclose.batch.state import State
from dayclose.batch.summary import Summary
from dayclose.core.project import Project
from dayclose.warehouse.duckdb import intraday


@dataclass
class Publisher:
    state: State
    project: Project
    journal: Journal

    def publish(self, entry: Entry, summary: Summary) -> None:
        state, home = self.state, self.state.home
        state.archive.add(home.pending, entry.batch_id)
        state.engine.publish(entry.batch_id, state.published, moves_undo=entry.kind != "amendment")
        state.reload()
        summary.show()
        if not home.is_scratch:
            if entry.kind == "night":
                intraday.prune(home, self.project)
            if kept := home.operations.archive_nights:
                state.archive.expire(entry.business_dt - timedelta(days=kept - 1))
            self.journal.run.warnings += summary.alerts + summary.rule_warnings
            self.journal.run.files = [list(row) for row in summary.files]
            self.announce("published")

    def announce(self, outcome: str) -> None:
        """Readers have another warehouse now."""
        published = self.state.published
        if fault := hooks.after_publish(self.state.home, published.business_dt or "", published.batch_id):
            self.journal.warn(f"after_publish failed. {fault}")
        self.journal.finish(outcome)
