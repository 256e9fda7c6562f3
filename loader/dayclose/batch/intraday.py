"""The intraday files in the log. archive/intraday keeps them all, and <home>/intraday has copies of the recent ones."""

import filecmp
import re
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import duckdb

from dayclose.core import checksums, disk
from dayclose.core.errors import Refusal
from dayclose.core.home import Home
from dayclose.core.project import Project
from dayclose.core.sql import DuckDb, connect, read_parquet, text
from dayclose.ingest.reader import TypedRows, filled_columns
from dayclose.warehouse.duckdb import intraday as live
from dayclose.warehouse.engine import Engine

NIGHTS_KEPT = 3
NAME = re.compile(r"([0-9a-f]{32})(\.[0-9a-f]{32})?\.parquet")
SEND_AGAIN = "`dayclose intraday` takes the file that was sent again, and counts it once."


def by_id(paths: Iterable[Path]) -> dict[str, Path]:
    """A file and its live copy are named for its id and its checksum. Those of 0.1.0 have the id alone."""
    return {match[1]: path for path in sorted(paths)[::-1] if (match := NAME.fullmatch(path.name))}


def archived(home: Home) -> dict[str, Path]:
    return by_id(home.intraday_archive.glob("*") if home.intraday_archive.exists() else live.files(home))


def keep(path: Path, file_id: str, folder: Path) -> None:
    disk.copy(path, folder / f"{file_id}.{checksums.of(path)}.parquet")


def is_whole(path: Path) -> bool:
    """By the checksum in its name. One without is whole if it can be read."""
    if len(path.suffixes) > 1:
        return path.suffixes[0] == f".{checksums.of(path)}"
    try:
        with connect() as db:
            db.execute(f"select max(columns(*)) from {read_parquet(path)}")
    except duckdb.Error:
        return False
    return True


def require_whole(path: Path) -> None:
    if not is_whole(path):
        raise Refusal(f"{path} is damaged. Put it back from a backup, or delete it. {SEND_AGAIN}")


def mend(home: Home) -> None:
    """Give the archive back a file that it has lost or damaged, if its live copy is good."""
    if not (home.intraday_archive.exists() and live.files(home)):
        return
    with live.lock(home):
        files = archived(home)
        for file_id, copy in by_id(live.files(home)).items():
            path = files.get(file_id, home.intraday_archive / copy.name)
            if not (path.exists() and filecmp.cmp(path, copy)) and path.suffixes[0] == f".{checksums.of(copy)}":
                disk.copy(copy, path)


def import_files(source: Home, target: Home) -> None:
    """Give `target` the files of another home, or its own of 0.1.0, which archived only each night's closed lines."""
    mend(target)
    with live.lock(target):
        is_new = not target.intraday_archive.exists()
        if source.root == target.root and not is_new:
            return
        folder = disk.empty_folder(target.archive / "adding_intraday") if is_new else target.intraday_archive
        have, files = {} if is_new else archived(target), archived(source)
        nights = [] if source.intraday_archive.exists() else list(source.archive.glob("*/intraday.parquet"))
        for path in nights:
            require_whole(path)
        if nights:
            parts = disk.empty_folder(target.work / "intraday")
            with connect() as db:
                db.execute(f"""copy (select distinct on (file_id, row_no) * from {read_parquet(*nights)})
                    to {text(parts)} (format parquet, partition_by file_id, write_partition_columns true)""")
                for part in parts.glob("*=*"):
                    live.write(db, f"from {read_parquet(*part.iterdir())} order by row_no", part / "all.parquet")
                    files.setdefault(part.name.partition("=")[2], part / "all.parquet")
        for file_id in files.keys() - have.keys():
            require_whole(files[file_id])
            keep(files[file_id], file_id, folder)
        disk.move(folder, target.intraday_archive)
        disk.remove(target.work / "intraday")


def refresh(engine: Engine, project: Project) -> list[Path]:
    """Make <home>/intraday follow the log, and return the files that it has to do without, as they are damaged.

    Closed files stay a few nights, for readers who have not reconnected.
    """
    home = engine.home
    import_files(home, home)
    with live.lock(home):
        if not ((files := archived(home)) or live.files(home)) or not home.published.exists():
            return []
        present = by_id(live.files(home))
        with engine.published() as db:
            closed = db.rows(f"""
                select file_id, batch_id, date_diff('day', business_dt, (select max(business_dt) from ops.batches))
                from ops.intraday_files join ops.batches using (batch_id)
                where closed_through >= last_dt and batch_id <= (
                    select batch_id from ops.batches where kind = 'night' order by 1 desc limit 1 offset {NIGHTS_KEPT}
                )""")
        wanted = files.keys() - {file_id for file_id, _, _ in closed}
        if pruned := [batch_id for file_id, batch_id, _ in closed if file_id in present]:
            live.write_stub(home, project, max(pruned))
        copies, damaged = set(), []
        for file_id in wanted:
            path, copy = files[file_id], home.intraday / files[file_id].name
            if present.get(file_id, copy) != copy:  # Renamed, so that no reader meets both.
                disk.move(present[file_id], copy)
            if not (copy.exists() and is_whole(copy)):
                if not is_whole(path):
                    damaged.append(path)
                    continue
                disk.copy(path, copy)
            copies.add(copy)
        disk.remove(*(set(live.files(home)) - copies))
        if kept := home.operations.archive_nights:
            disk.remove(*(files[file_id] for file_id, _, age in closed if age >= kept and file_id in files))
        return damaged


class Closing:
    """The open lines that a night closes: those up to its date, of all files or of the `wanted` ones."""

    def __init__(self, engine: Engine, day: date, wanted: list[str] | None) -> None:
        mend(engine.home)
        files = archived(engine.home)
        if missing := sorted(set(wanted or []) - files.keys()):
            lack = f"{engine.home.intraday_archive} lacks {missing[0]}, of {day}."
            raise Refusal(f"{lack} Put it back from a backup. {SEND_AGAIN}")
        closed = []
        if engine.is_file and engine.has_published():
            with engine.published() as db:
                closed = db.rows("select file_id, max(closed_through), max(last_dt) from ops.intraday_files group by 1")
        done = {file_id for file_id, through, last in closed if through >= last}
        lost = {file_id for file_id, _, last in closed if day <= last} - done - files.keys() if wanted is None else ()
        self.warnings = [
            f"{engine.home.intraday_archive} lacks {file_id}, which has lines that no night has booked. {SEND_AGAIN}"
            for file_id in sorted(lost)
        ]
        paths = [files[file_id] for file_id in sorted(set(files if wanted is None else wanted) - done)]
        # Rows for ops.intraday_files.
        self.files: list[dict[str, Any]] = []
        if not paths:
            return
        for path in paths:
            require_whole(path)
        partly = "".join(f", ('{id}', date '{through}')" for id, through, _ in closed if id not in done)
        lines = f"(from {read_parquet(*paths)} union all by name {live.NO_FILE})"
        self.day, self.query = (
            day,
            live.open_lines(
                lines,
                f"(from (values ('', date '{date.min}'){partly}) as t (file_id, closed_through))",
                "columns(lambda name: name not in ('is_resend', 'first_file_id'))",
            ),
        )
        with connect() as db:
            self.files = db.records(f"""
                select file_id, '{day}' as closed_through, max(day_dt)::varchar as last_dt from ({self.query})
                group by file_id having min(day_dt) <= '{day}' order by file_id""")

    def read(self, db: DuckDb, project: Project, path: Path) -> TypedRows:
        query = f"from ({self.query}) where day_dt <= '{self.day}' order by file_id, row_no"
        count, table, filled = db.save(query, path, "parquet"), project.table_of("INTRADAY"), filled_columns(db, path)
        columns = [column.name for column in table.columns if column.name in filled]
        rows = TypedRows(table.name, table.interface, "intraday", "APPEND", str(path), columns, columns, count=count)
        rows.is_numbered = True
        return rows
