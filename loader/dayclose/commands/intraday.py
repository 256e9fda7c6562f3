"""Takes small sales files into the intraday partition. It starts no dbt, and needs no batch lock."""

import hashlib
import shutil
import tempfile
from pathlib import Path

from dayclose.core import console, disk
from dayclose.core.errors import Refusal
from dayclose.core.home import Home
from dayclose.core.project import Project, Table
from dayclose.core.sql import DuckDb, connect, name, one_file, text
from dayclose.ingest.context import Context, in_force
from dayclose.ingest.intake import SCHEMA
from dayclose.ingest.lines import InputFile
from dayclose.ingest.reader import TypedRows, read_file
from dayclose.warehouse.duckdb import intraday
from dayclose.warehouse.engine import Engine
from dayclose.warehouse.records import Published


def take(engine: Engine, project: Project, paths: list[Path]) -> None:
    """A bad file does not keep the others out."""
    engine.home.require_duckdb("The intraday partition", "Send today's sales with the night's package.")
    refusals = []
    for path in paths:
        if path.suffix.lower() != ".ctx":
            try:
                take_one(engine, project.table_of("SALES"), path)
            except Refusal as refusal:
                refusals.append(f"{refusal}\nNothing was taken from {path.name}.")
    if refusals:
        raise Refusal("\n".join(refusals))


def take_one(engine: Engine, table: Table, path: Path) -> None:
    home = engine.home
    if not path.is_file():
        raise Refusal(f"{path} is not a file.")
    with tempfile.TemporaryDirectory() as folder, connect() as db:
        before, copy = path.stat(), Path(shutil.copyfile(path, Path(folder) / "sales.txt"))
        if disk.is_being_written(path) or path.stat().st_mtime_ns != before.st_mtime_ns:
            raise Refusal(f"{path.name} is still being written. Give it again when it is whole.")
        with copy.open("rb") as file:
            file_id = hashlib.file_digest(file, "sha256").hexdigest()[:32]
        with engine.published() as warehouse:
            published = Published.of(warehouse)
            if not intraday.view_finds_files(warehouse, home):
                raise Refusal("The home has moved, so the live views would not show it. Run `dayclose doctor` first.")
            is_closed = warehouse.value(f"select count(*) from ops.intraday_files where file_id = '{file_id}'")
        target = home.intraday / f"{file_id}.parquet"
        if is_closed or target.exists():
            console.say(f"{path.name} is already loaded. Nothing changed.")
            return
        rows = read(db, table, published, path, copy)
        with intraday.lock(home):
            resent = store(db, home, table, path.name, target) if rows.count and not target.exists() else 0
    if rows.unknown:
        console.say(f"Warning: columns that SALES lacks were left out: {', '.join(rows.unknown)}")
    also = f" {resent:,} more repeat an earlier file's, and are set aside." if resent else ""
    console.say(f"{path.name}: {rows.count - resent:,} lines are live.{also}")


def read(db: DuckDb, table: Table, published: Published, path: Path, copy: Path) -> TypedRows:
    own, whole_name = path.with_name(path.name + ".ctx"), str(table.dat if path.suffix.lower() == ".dat" else table.csv)
    stored = in_force(published.contexts).get(whole_name, "")
    context = Context.parse(own.read_text("utf-8-sig", "replace") if own.exists() else stored, own.name, table)
    db.execute(SCHEMA)
    rows = read_file(
        db, InputFile(table, path.name, whole_name, path=copy, context=context), copy.with_suffix(".parquet")
    )
    if rows.malformed:
        raise Refusal("\n".join([f"{path.name} has {rows.malformed:,} malformed rows:", *rows.examples]))
    db.execute(f"""create table lines as
        select file_row_number + 1 as row_no, {table.select_list(rows.columns)}
        from read_parquet({one_file(rows.parquet)}, hive_partitioning = false)""")
    # This would refuse the night, and a stored line cannot be taken back.
    if wrong := db.value(f"select min(loc_curr_code) from lines where loc_curr_code <> {text(published.currency)}"):
        raise Refusal(
            f"{path.name}: LOC_CURR_CODE {wrong} is not the primary currency, {published.currency}. "
            "The currency of the amounts belongs in DOC_CURR_CODE."
        )
    return rows


def store(db: DuckDb, home: Home, table: Table, file_name: str, target: Path) -> int:
    """Write the file's lines, and return how many an earlier file brought. Equal lines are matched copy for copy."""
    values = [f"coalesce({name(c.name)}, 0)" if c.is_measure else name(c.name) for c in table.columns]
    line = ", ".join(values)
    earlier = f"""select line_hash from {intraday.all_lines(home)}
        where day_dt between (select min(day_dt) from lines) and (select max(day_dt) from lines)"""
    db.execute(f"""create table stored as
        select '{target.stem}' as file_id, {text("intraday/" + file_name)} as file_name, *,
            md5_number_lower(row({line}, row_number() over (partition by {line}))::varchar) as line_hash,
            false as is_resend
        from lines order by row_no""")
    resent = 0
    if intraday.files(home):
        resent = db.value(f"update stored set is_resend = true from ({earlier}) e where stored.line_hash = e.line_hash")
    intraday.write(db, "from stored", target)
    return int(resent)
