"""The live view of the intraday files, which are Parquet files in <home>/intraday.

A file never changes. Each copy of the warehouse knows which lines it has closed, so every reader sees each sale once.
"""

import fcntl
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import duckdb

from dayclose.core import disk
from dayclose.core.home import Home
from dayclose.core.project import Project
from dayclose.core.sql import Database, connect, name, one_file, read_parquet, text
from dayclose.warehouse.duckdb.copying import Copier

# A file with no lines. It gives the view its columns, and its row_no is the latest batch whose files were deleted.
STUB = "columns.parquet"
STALE = "This connection is days old. Reconnect."
# Files of 0.1.0 have no time of arrival, and come first.
NO_FILE = "select '' as file_id, '' as file_name, 0::ubigint as line_hash, null::timestamp as arrived_at"


@contextmanager
def lock(home: Home) -> Iterator[None]:
    """Writers wait for each other, and never for a night."""
    home.intraday.mkdir(parents=True, exist_ok=True)
    with (home.intraday / "writers.lock").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def files(home: Home) -> list[Path]:
    return [path for path in home.intraday.glob("*.parquet") if path.name != STUB]


def all_lines(home: Home) -> str:
    return f"read_parquet({one_file(home.intraday)} || '/*.parquet', union_by_name = true, hive_partitioning = false)"


def write(db: Database, query: str, path: Path) -> None:
    draft = path.with_suffix(".part")
    db.execute(f"copy ({query}) to {text(draft)} (format parquet, use_tmp_file false)")
    disk.sync(draft)
    disk.move(draft, path)


def last_pruned(home: Home) -> int | None:
    """None if the stub is missing or damaged."""
    with connect() as db, suppress(duckdb.Error):
        return int(db.value(f"select row_no from {read_parquet(home.intraday / STUB)}"))
    return None


def write_stub(home: Home, project: Project, pruned: int = 0) -> None:
    pruned = max(pruned, last_pruned(home) or 0)
    with connect() as db:
        columns = project.table_of("SALES").select_list([])
        write(db, f"{NO_FILE}, {pruned}::bigint as row_no, {columns}", home.intraday / STUB)


def open_lines(lines: str, closed: str, columns: str) -> str:
    """The lines that no night has closed. line_hash includes the copy's number, so resends match copy for copy."""
    return f"""
        with open_lines as not materialized (
            select * from {lines} as lines
            where file_id <> '' and not exists (
                select 1 from {closed} as closed
                where closed.file_id = lines.file_id and lines.day_dt <= closed.closed_through
            )
        ),
        repeated as (
            select line_hash, arg_min(file_id, (coalesce(arrived_at, '-infinity'), file_id)) as first_file_id
            from open_lines where line_hash in (select line_hash from open_lines group by all having count(*) > 1)
            group by all
        )
        select {columns}, coalesce(file_id <> first_file_id, false) as is_resend
        from open_lines left join repeated using (line_hash)"""


def view(home: Home, project: Project) -> tuple[str, str]:
    """The query of ops.intraday_lines, and a mark that changes when it does."""
    columns = ", ".join(["file_name", "line_hash", *(name(c.name) for c in project.table_of("SALES").columns)])
    # The second branch gives no rows. It stops a reader whose warehouse still needs files that have gone.
    query = f"""({open_lines(all_lines(home), "ops.intraday_files", columns)}) union all by name (
        select if(row_no > (select max(batch_id) from ops.batches), error('{STALE}'), true) as is_resend
        from {read_parquet(home.intraday / STUB)} where row_no > (select max(batch_id) from ops.batches)
    )"""
    return query, hashlib.sha256(query.encode()).hexdigest()


def view_is_current(db: Database, home: Home, project: Project) -> bool:
    mark = db.value("select comment from duckdb_views where view_name = 'intraday_lines'")
    return mark == view(home, project)[1] and last_pruned(home) is not None


def create_view(db: Database, home: Home, project: Project) -> None:
    if not view_is_current(db, home, project):
        with lock(home):
            write_stub(home, project)
        query, mark = view(home, project)
        db.execute(f"create or replace view ops.intraday_lines as {query}")
        db.execute(f"comment on view ops.intraday_lines is '{mark}'")


def repair_view(home: Home, project: Project) -> None:
    """The view holds the folder's path, so a moved home needs it written again. The caller holds the home's lock."""
    with connect(home.published, read_only=True) as db:
        if view_is_current(db, home, project):
            return
    draft, copier = disk.empty_folder(home.work / "repair") / home.published.name, Copier(home.copies)
    copier.update(home.published, draft)
    with connect(draft) as db:
        create_view(db, home, project)
    disk.sync(draft)
    copier.install(draft, home.published)
