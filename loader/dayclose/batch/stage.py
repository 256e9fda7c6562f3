"""Stages a batch: its typed rows in the stage database, and its records in the working one."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from dayclose.batch import validation
from dayclose.batch.archive import Entry
from dayclose.batch.journal import Journal
from dayclose.batch.state import State
from dayclose.core import disk
from dayclose.core.project import Project
from dayclose.core.sql import DuckDb, connect, name
from dayclose.ingest.intake import SCHEMA, Received
from dayclose.warehouse.duckdb import copying
from dayclose.warehouse.records import FAILED_CHECK, Published, create_records, insert_records, latest_batch, ledger

Reader = Callable[[DuckDb], Received]


def fill(
    stage: DuckDb, project: Project, published: Published, read: Reader | None, required: list[str]
) -> tuple[Received, str | None]:
    """Make the staging tables, and note the rules that they break. Also returns the primary currency."""
    stage.execute(SCHEMA)
    received = read(stage) if read else Received()
    stage.execute(";".join(f"create view stg.{name(t.name)} as {received.query(t)}" for t in project.tables))
    validation.check_presence(received, project, published, required)
    for table in project.tables:
        if table.kind == "full":
            validation.check_master(received, stage, table, published.last_filled.get(table.interface, set()))
    currency = validation.primary_currency(received, stage, published.currency)
    stage.insert("stg.findings", received.findings)
    return received, currency


@dataclass
class Stager:
    state: State
    project: Project
    journal: Journal
    run_macro: Callable[[str], None]

    def reset(self) -> None:
        """Make the working tables the published warehouse again, with nothing staged."""
        self.state.engine.reset(self.state.published.batch_id, self.run_macro)
        copying.discard(self.state.home.stage)
        disk.empty_folder(self.state.home.parquet)

    def stage(self, entry: Entry, read: Reader | None = None, known_as: str = "") -> Entry:
        """The batch's packages are in work/inputs. The same batch again is left as far as it got."""
        home, engine, published = self.state.home, self.state.engine, self.state.published
        batch_id, project = self.state.archive.highest + 1, self.project.fingerprint
        entry = replace(entry, batch_id=batch_id, previous_batch_id=published.batch_id, project=project)
        self.journal.enter_batch("staging", entry)
        if entry == self.state.pending and self._can_resume(entry):
            return entry
        self.reset()
        entry.save(home.inputs)
        disk.remove(home.pending)
        disk.move(home.inputs, home.pending)

        with connect(home.stage) as stage:
            required = entry.settings.required_files if entry.kind == "night" else []
            received, currency = fill(stage, self.project, published, read, required)
            stage.insert("stg.decisions", [{"reject_id": id, "action": act} for id, act in entry.decisions.items()])
            stage.insert("stg.placeholders", entry.placeholders)
            engine.land(stage)

        with engine.working() as db:
            db.execute_together([] if published.batch_id else create_records(db))
            batch = {
                "kind": entry.kind,
                "business_dt": entry.business_dt,
                "previous_batch_id": published.batch_id or None,
                "previous_dt": published.business_dt,
                "prime_currency": currency or "",
                "forced": entry.forced,
                "placeholders": entry.settings.placeholders,
                # Consumers may hold runs that an undo took back.
                "full_exports": entry.full_exports or self.state.archive.highest != published.batch_id,
                "export_nights": entry.settings.export_nights,
                "rebuilds": " ".join(entry.rebuild),
                "hash_check": engine.prepare(db, self.project),
                "project": entry.project,
                "digests": f"{entry.digest} {known_as}".strip(),
            }
            tables = {
                "files": [rows.record for rows in received.files],
                "contexts": [{"file_name": name, "content": text} for name, text in received.contexts.items()],
                "history_days": entry.history,
                "intraday_files": entry.intraday,
                "fdl_control": entry.watermarks,
                "batches": [batch],  # Last, since it marks the batch as staged and Trino has no transactions.
            }
            db.execute_together(insert_records(db, batch_id, **tables))
        return entry

    def _can_resume(self, entry: Entry) -> bool:
        """After a failed check the working tables cannot be trusted, so the batch starts again."""
        if not self.state.engine.holds_stage(self.project):
            return False
        with self.state.engine.working() as db:
            is_staged = latest_batch(db) == entry.batch_id
            return is_staged and all(job["status"] != FAILED_CHECK for job in ledger(db, entry.batch_id))
