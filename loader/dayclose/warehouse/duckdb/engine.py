"""The working file, the publish by rename and the undo."""

import fcntl
from collections.abc import Callable
from pathlib import Path

import duckdb

from dayclose.core import disk
from dayclose.core.errors import Busy, Refusal
from dayclose.core.home import Home
from dayclose.core.project import FORMAT_VERSION, Project
from dayclose.core.sql import Database, DuckDb, connect, text
from dayclose.warehouse import migration
from dayclose.warehouse.duckdb import copying, integrity, intraday
from dayclose.warehouse.engine import Engine
from dayclose.warehouse.records import Published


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

    def check_published(self, warn: Callable[[str], None]) -> None:
        published = self.home.published
        had_wal = copying.wal_files(published)
        try:
            copying.remove_wal(published, fcntl.LOCK_SH)
        except Busy:
            raise Refusal(
                f"{published} is open for writing. Close that client, and have it connect read-only."
            ) from None
        if had_wal:
            warn(f"A client wrote to {published}, and its changes were dropped. Have it connect read-only.")

    def _copy(self, source: Path, target: Path) -> None:
        def refuse_if_damaged() -> None:
            if error := integrity.read_error(source):
                is_published = source == self.home.published
                remedy = "`dayclose replay` to get it back" if is_published else "the night again, which starts afresh"
                raise Refusal(f"{source} is damaged, and nothing was published. {error}\nRun {remedy}.")

        self.copier.update(source, target, refuse_if_damaged)

    def reset(self, batch_id: int, run_macro: Callable[[str], None]) -> None:
        if not batch_id:
            return copying.discard(self.home.working)
        if copying.wal_files(self.home.working) or not self.copier.known_hashes(self.home.working):
            copying.discard(self.home.working)
        self._copy(self.home.published, self.home.working)

    def migrate(self) -> bool:
        """Only the working file changes. Readers get it with the batch."""
        if not self.home.working.exists():
            return False
        with connect(self.home.working, read_only=True) as db:
            if db.value("select version from ops.format") == FORMAT_VERSION:
                return False
        with connect(self.home.working) as db:
            columns: dict[str, list[str]] = dict(
                db.rows("""select schema_name || '.' || table_name, list(column_name order by column_index)
                    from duckdb_columns() semi join duckdb_tables() using (table_oid) group by all""")
            )
            tables = migration.tables({table: table for table in columns})
            statements = [f"create or replace table {table} as {new.query}" for table, new in tables.items()]
            for view, query in migration.views(columns, "dw").items():
                statements += [f"drop table {view}", f"create view {view} as {query}"]
            db.execute_together(statements)
        return True

    def prepare(self, working: Database, project: Project) -> str:
        intraday.create_view(working, self.home, project)
        return str(working.value("select hash('short', 'a document number of some length')"))

    def holds_stage(self, project: Project) -> bool:
        if integrity.damage(self.home.working) or integrity.damage(self.home.stage):
            return False
        try:
            with self.working() as db:
                db.execute(";".join(f"describe stage.stg.{table.name}" for table in project.tables))
        except duckdb.Error:
            return False
        return True

    def prepare_publish(self) -> None:
        if self.has_published():
            self._copy(self.home.published, self.copier.spare)

    def flush(self, working: Database) -> None:
        working.execute("checkpoint")

    def publish(self, batch_id: int, before: Published, moves_undo: bool) -> None:
        home = self.home
        if copying.wal_files(home.working):
            raise OSError(f"{home.working} has changes that could not be written out")
        self._copy(home.working, self.copier.spare)
        self.check_published(lambda warning: None)
        home.undo.mkdir(exist_ok=True)
        if before.batch_id:
            disk.link(home.published, home.undo / f"{before.batch_id}.duckdb")
        self.copier.install(self.copier.spare, home.published)

    def can_restore(self, batch_id: int) -> bool:
        return not batch_id or not integrity.damage(self.home.undo / f"{batch_id}.duckdb")

    def restore(self, batch_id: int) -> None:
        copying.discard(self.home.working)
        if batch_id:
            self.copier.install(self.home.undo / f"{batch_id}.duckdb", self.home.published)
        else:
            disk.remove(self.home.published)

    def tidy(self, now: Published) -> None:
        """Drop the restore points that no undo can reach."""
        restore_point = self.home.undo / f"{now.restore_point}.duckdb"
        unneeded = [path for path in self.home.undo.glob("*") if path != restore_point]
        self.copier.retire(unneeded, in_use=[self.home.published, self.home.working, restore_point])
