"""The working file, the publish by rename and the undo."""

from collections.abc import Callable

import duckdb

from dayclose.core import disk
from dayclose.core.home import Home
from dayclose.core.project import Project
from dayclose.core.sql import Database, DuckDb, connect, text
from dayclose.warehouse.duckdb import copying, intraday
from dayclose.warehouse.engine import Engine
from dayclose.warehouse.records import BY_BATCH, Published, built_tables


class DuckDbEngine(Engine):
    has_transactions = is_file = True

    def __init__(self, home: Home) -> None:
        super().__init__(home)
        self.copier = copying.Copier(home.copies)

    def has_published(self) -> bool:
        return self.home.published.exists()

    def connect_published(self) -> DuckDb:
        return connect(self.home.published, read_only=True)

    def working(self) -> DuckDb:
        """Holding it keeps a plain dbt command out."""
        db = connect(self.home.working)
        db.execute(f"attach if not exists {text(self.home.stage)} as stage")
        return db

    def attach_published(self, working: Database) -> str:
        working.execute(f"attach {text(self.home.published)} as published (read_only)")
        return "published"

    def reset(self, batch_id: int, run_macro: Callable[[str], None]) -> None:
        if not (batch_id and self.home.working.exists() and self._rewind(batch_id)):
            copying.discard(self.home.working)
            if batch_id:
                self.copier.copy(self.home.published, self.home.working)

    def _rewind(self, batch_id: int) -> bool:
        """A batch that never passed validation wrote nothing but its records, so taking it back needs no copy."""
        try:
            with connect(self.home.working) as db:
                latest = db.value("select max(batch_id) from ops.batches")
                if latest != batch_id and "w_rtl_curr_mcal_g" not in built_tables(db, latest):
                    db.execute_together([f"delete from ops.{table} where batch_id = {latest}" for table in BY_BATCH])
                return bool(db.value("select max(batch_id) from ops.batches") == batch_id)
        except duckdb.Error:
            return False

    def land(self, stage: DuckDb) -> None:
        for path in self.home.parquet.iterdir():
            disk.sync(path)

    def prepare(self, working: Database, project: Project) -> str:
        intraday.create_view(working, self.home, project)
        return str(working.value("select hash('short', 'a document number of some length')"))

    def holds_stage(self, project: Project) -> bool:
        if not (self.home.working.exists() and self.home.stage.exists()):
            return False
        try:
            with self.working() as db:
                db.execute(";".join(f"describe stage.stg.{table.name}" for table in project.tables))
        except duckdb.Error:
            return False
        return True

    def prepare_publish(self) -> None:
        if self.has_published():
            self.copier.update_spare(self.home.published)

    def flush(self, working: Database) -> None:
        working.execute("checkpoint")

    def publish(self, batch_id: int, before: Published, moves_undo: bool) -> None:
        self.home.undo.mkdir(exist_ok=True)
        if before.batch_id:
            disk.link(self.home.published, self.home.undo / f"{before.batch_id}.duckdb")
        self.copier.copy(self.home.working, self.home.published)

    def can_undo(self, last: Published) -> bool:
        return (self.home.undo / f"{last.restore_point}.duckdb").exists()

    def undo(self, last: Published) -> None:
        copying.discard(self.home.working)
        if last.restore_point:
            disk.move(self.home.undo / f"{last.restore_point}.duckdb", self.home.published)
        else:
            self.home.published.unlink()

    def tidy(self, now: Published) -> None:
        """Drop the restore points that no undo can reach."""
        restore_point = self.home.undo / f"{now.restore_point}.duckdb"
        unneeded = [path for path in self.home.undo.glob("*") if path != restore_point]
        self.copier.retire(unneeded, in_use=[self.home.published, restore_point])
