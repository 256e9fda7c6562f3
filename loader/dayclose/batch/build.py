"""Runs dbt on a staged batch, and sees that it is wholly built."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

from dayclose.batch import projects, summary
from dayclose.batch.entry import Entry
from dayclose.batch.journal import Journal
from dayclose.batch.summary import Summary
from dayclose.core import console
from dayclose.core.errors import Refusal
from dayclose.core.sql import Database, text
from dayclose.dbt import internals, selection
from dayclose.dbt.runner import Dbt
from dayclose.warehouse.engine import Engine
from dayclose.warehouse.records import built_tables, insert_records, ledger, skipped_tables


@dataclass
class Builder:
    engine: Engine
    dbt: Dbt
    journal: Journal
    # The tables that the operator skips, with the reason.
    skips: dict[str, str] = field(default_factory=dict)

    def validate(self, entry: Entry) -> None:
        """Build the scratch tables alone, which changes nothing in the warehouse."""
        with self.engine.working() as db:
            self.run_selected(db, entry, "Checking", "build", "+problems")
            if refusal := summary.refusal(db):
                raise Refusal(refusal)
            summary.show_files(summary.file_counts(db, entry.batch_id), summary.problems(db))
        self.journal.finish("staged")

    def preview(self, entry: Entry) -> Summary:
        with self.engine.working() as db:
            wanted = ("+w_product_d", "+w_int_org_d", "+reclassifications", "+w_etl_rejected_records")
            self.run_selected(db, entry, "Checking", "build", *wanted)
            return Summary.of(db, entry, is_built=False)

    def build(self, entry: Entry) -> Summary:
        with self.engine.working() as db, ThreadPoolExecutor(1) as background:
            background.submit(self.engine.prepare_publish)
            self._record_skips(db, entry.batch_id)
            self._drop_orphans(db, entry)
            self._require_whole(db, entry, self.run_selected(db, entry, "Building", "build", *selection.NIGHT))
            return self._finish(db, entry)

    def reconcile(self, entry: Entry) -> Summary:
        """For what a plain `dbt build` left. Nothing else proves that its checks passed, or that its SQL is today's."""
        with self.engine.working() as db:
            self.journal.enter_batch("building", entry)
            last = {node.name for node in self.dbt.nodes.values() if "publish" in node.tags}
            self._require_whole(db, entry, self._inactive_nodes(db, entry) | last)
            self._drop_orphans(db, entry)
            self.run_selected(db, entry, "Reconciling", "build", *selection.NIGHT, is_thorough=True)
            return self._finish(db, entry)

    def run_selected(
        self, db: Database, entry: Entry, title: str, command: str, *wanted: str, is_thorough: bool = False
    ) -> set[str]:
        """Returns the nodes that it left out. The models read the same list, in inactive_tables()."""
        self.journal.enter_batch("building", entry)
        inactive = self._inactive_nodes(db, entry, is_thorough)
        tables = "), (".join(text(node.alias) for node in self.dbt.nodes.values() if node.name in inactive) or "''"
        db.execute(f"create or replace table {db.si}.inactive_tables as select * from (values ({tables})) as t (name)")
        words = (command, "--select", *wanted, "--indirect-selection=empty")
        self.run(db, f"{title} {entry.title}", *words, without=inactive)
        return inactive

    def run(self, db: Database, title: str, *words: str, without: set[str] | None = None) -> None:
        """Each attempt passes over the tables that already hold the batch."""
        journal, batch_id = self.journal, self.journal.run.batch_id or 0

        def attempt() -> None:
            if journal.run.attempts:
                self.engine.cancel_orphans()
            with console.progress(title) as advance:

                def on_end(result: internals.Result, total: int) -> None:
                    journal.job_ended(result)
                    advance(total)

                failures = self.dbt.run(*words, without=without, on_start=journal.job_started, on_end=on_end)
            if failures:
                overrun = f"It ran past the job_limit of {self.engine.home.operations.job_limit}, and was stopped."
                failures = [replace(f, message=overrun) if f.name in journal.stopped else f for f in failures]
                raise summary.explain(db, failures, self.engine.home.logs, selection.skippable(self.dbt.nodes))

        with db.duplicate() as own, journal.following(lambda: ledger(own, batch_id), self.engine.has_transactions):
            journal.retrying(attempt)

    def _inactive_nodes(self, db: Database, entry: Entry, is_thorough: bool = False) -> set[str]:
        nodes, project = self.dbt.nodes, self.dbt.project
        ids = selection.skipped_nodes(nodes, set(skipped_tables(db, entry.batch_id)))
        # A first night, a changed project or the night after a skip builds everything, so that every table exists.
        if not is_thorough and self._is_same_project(db, entry) and not skipped_tables(db, entry.previous_batch_id):
            received = {name for (name,) in db.rows(f"select distinct interface from {db.ops}.files")}
            received |= {"SALES"} if "INTRADAY" in received else set()
            received |= {"PRODUCT", "ORGANIZATION"}  # Without a file, their members come from the facts.
            subjects = {table.interface.lower() for table in project.tables if table.interface not in received}
            # Without transactions, a kill can leave a seed empty.
            ids |= selection.idle_nodes(
                nodes,
                subjects,
                set(project.own_files if project.is_own else ()),
                seeds=self.engine.has_transactions,
                is_history=entry.kind == "history",
            )
        return {nodes[id].name for id in ids}

    def _is_same_project(self, db: Database, entry: Entry) -> bool:
        both = f"batch_id in ({entry.previous_batch_id}, {entry.batch_id})"
        return db.rows(f"select project from {db.ops}.batches where {both}") == [(self.dbt.project.fingerprint,)] * 2

    def _drop_orphans(self, db: Database, entry: Entry) -> None:
        if entry.previous_batch_id and not self._is_same_project(db, entry):
            projects.drop_orphans(db, self.dbt.nodes, self.engine.is_file)

    def _record_skips(self, db: Database, batch_id: int) -> None:
        if skipped_tables(db, batch_id):
            db.execute(f"delete from {db.ops}.skips where batch_id = {batch_id}")
        if self.skips:
            stale, built = selection.stale_tables(self.dbt.nodes, self.skips), built_tables(db, batch_id)
            rows = [{"table_name": name, "reason": why} for name, why in stale.items() if name not in built]
            db.execute_together(insert_records(db, batch_id, skips=rows))

    def _require_whole(self, db: Database, entry: Entry, inactive: set[str]) -> None:
        needed = {node.alias for node in self.dbt.nodes.values() if node.is_nightly and node.name not in inactive}
        if missing := sorted(needed - built_tables(db, entry.batch_id)):
            raise Refusal(
                summary.refusal(db)
                or f"{entry.business_dt} is not wholly built: {len(missing)} tables lack it, such as "
                f"{', '.join(missing[:3])}. Run `dbt build`, then publish again."
            )

    def _finish(self, db: Database, entry: Entry) -> Summary:
        self.journal.enter_batch("publishing", entry)
        self.engine.flush(db)
        return Summary.of(db, entry)
