"""The staged tables as typed Parquet, in a folder or an object store that the catalog `stage` reads."""

import hashlib

from dayclose.core import disk
from dayclose.core.home import Home
from dayclose.core.places import Place
from dayclose.core.sql import DuckDb, name, text
from dayclose.warehouse.trino.connection import Trino, run_all, setting


def land(stage: DuckDb, home: Home) -> None:
    """Each table is one file that every batch overwrites, so nothing of an earlier one can be left."""
    where, drafts = setting("LANDING", str(home.work / "landing")).rstrip("/"), disk.empty_folder(home.work / "drafts")
    wanted = {}
    for table, columns, types in stage.rows("""
        select table_name, list(column_name order by column_index), list(lower(data_type) order by column_index)
        from duckdb_columns() where schema_name = 'stg' group by all"""):
        target, draft = Place(f"{where}/{table}"), drafts / "rows.parquet"
        stage.execute(f"copy stg.{name(table)} to {text(draft)} (format parquet)")
        target.put(draft)
        location = f"file://{target}" if target.is_local else str(target)
        declared = ", ".join(f"{name(column)} {type}" for column, type in zip(columns, types, strict=True))
        wanted[table] = (
            f"create table stage.stg.{name(table)} ({declared})",
            f"with (format = 'PARQUET', external_location = {text(location)})",
        )
    with Trino() as db:
        db.execute("create schema if not exists stage.stg")
        comments = "select table_name, comment from system.metadata.table_comments"
        comments += " where catalog_name = 'stage' and schema_name = 'stg'"
        present: dict[str, str] = dict(db.rows(comments))
    # A column that a table declares and its file lacks would read as null, so the two must agree exactly.
    marks = {table: hashlib.sha256(str(parts).encode()).hexdigest() for table, parts in wanted.items()}
    due = [table for table in wanted if present.get(table) != marks[table]]
    run_all(f"drop table stage.stg.{name(table)}" for table in due if table in present)
    run_all(f"{wanted[table][0]} comment '{marks[table]}' {wanted[table][1]}" for table in due)
