"""The intraday partition: one Parquet file per micro-batch, in <home>/intraday.

A file never changes. Each copy of the warehouse knows which lines it has closed, so every reader sees each sale once.
"""

import fcntl
import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from dayclose.core import disk
from dayclose.core.home import Home
from dayclose.core.project import Project
from dayclose.core.sql import Database, connect, name, one_file, text
from dayclose.warehouse.duckdb.copying import Copier

CLOSED = "intraday.parquet"
# A file with no lines. It gives the view its columns, and its row_no is the latest batch whose files were deleted.
STUB = "columns.parquet"
NIGHTS_KEPT = 3


@contextmanager
def lock(home: Home) -> Iterator[None]:
    """Writers wait for each other, and never for a night."""
    home.intraday.mkdir(parents=True, exist_ok=True)
    with (home.intraday / "writers.lock").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield


def all_lines(home: Home) -> str:
    pattern = one_file(home.intraday) + " || '/*.parquet'"
    return f"read_parquet({pattern}, union_by_name = true, hive_partitioning = false)"


def files(home: Home) -> list[Path]:
    return [path for path in home.intraday.glob("*.parquet") if path.name != STUB]


def write(db: Database, query: str, path: Path) -> None:
    draft = path.with_suffix(".part")
    db.execute(f"copy ({query}) to {text(draft)} (format parquet, use_tmp_file false)")
    disk.sync(draft)
    disk.move(draft, path)


def write_stub(home: Home, project: Project, pruned: int = 0) -> None:
    path = home.intraday / STUB
    with connect() as db:
        pruned = max(pruned, db.value(f"select row_no from read_parquet({one_file(path)})") if path.exists() else 0)
        own = f"'' as file_id, '' as file_name, {pruned}::bigint as row_no, 0::ubigint as line_hash, false as is_resend"
        write(db, f"select {own}, {project.table_of('SALES').select_list([])}", path)


def open_lines(home: Home, columns: str) -> str:
    return f"""
        select {columns} from {all_lines(home)} as lines
        where file_id <> '' and not exists (
            select 1 from ops.intraday_files as closed
            where closed.file_id = lines.file_id and lines.day_dt <= closed.closed_through
        )"""


def view(home: Home, project: Project) -> tuple[str, str]:
    """The query of ops.intraday_lines, and a mark that changes when it does."""
    columns = ", ".join(["file_name", "is_resend", *(name(c.name) for c in project.table_of("SALES").columns)])
    query = f"""{open_lines(home, columns)} and (
        select if(row_no > (select max(batch_id) from ops.batches),
            error('This connection is days old. Reconnect.'), true)
        from read_parquet({one_file(home.intraday / STUB)})
    )"""
    return query, hashlib.sha256(query.encode()).hexdigest()


def view_finds_files(db: Database, home: Home) -> bool:
    query = db.value("select sql from duckdb_views where view_name = 'intraday_lines'")
    return one_file(home.intraday) in query and (home.intraday / STUB).exists()


def view_is_current(db: Database, home: Home, project: Project) -> bool:
    mark = db.value("select comment from duckdb_views where view_name = 'intraday_lines'")
    return mark == view(home, project)[1] and (home.intraday / STUB).exists()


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
    draft = disk.empty_folder(home.work / "repair") / home.published.name
    Copier(home.copies).copy(home.published, draft)
    with connect(draft) as db:
        create_view(db, home, project)
    disk.sync(draft)
    disk.move(draft, home.published)


def gather(home: Home, day: date, target: Path) -> list[dict[str, Any]]:
    """Write the open lines up to `day` for a night to close, and return their files."""
    if not (files(home) and home.published.exists()):
        return []
    with connect(home.published, read_only=True) as db:
        db.execute(f"create temporary table open_lines as {open_lines(home, '*')}")
        closing = db.records(
            f"""select file_id, '{day}' as closed_through, max(day_dt)::varchar as last_dt from open_lines
            group by file_id having min(day_dt) <= '{day}' order by file_id""",
        )
        if closing:
            write(db, f"from open_lines where day_dt <= '{day}' order by file_id, row_no", target)
        return closing


def prune(home: Home, project: Project) -> None:
    """Closed files stay a few nights, for undo and for readers who have not reconnected."""
    if not (present := {path.stem: path for path in files(home)}):
        return
    with connect(home.published, read_only=True) as db:
        done = db.rows(f"""
            select file_id, batch_id from ops.intraday_files
            where closed_through >= last_dt and batch_id <= (
                select batch_id from ops.batches where kind = 'night' order by 1 desc limit 1 offset {NIGHTS_KEPT}
            )""")
    if old := {present[id]: batch_id for id, batch_id in done if id in present}:
        with lock(home):
            write_stub(home, project, max(old.values()))
            disk.remove(*old)
