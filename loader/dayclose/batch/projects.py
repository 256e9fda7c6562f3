"""Which project a home belongs to, and what a change of project may not do to it."""

import importlib.metadata
from dataclasses import replace
from pathlib import Path

from dayclose.batch.archive import Archive
from dayclose.batch.entry import Entry
from dayclose.core.errors import Refusal
from dayclose.core.home import Home
from dayclose.core.project import Project, is_project, shipped
from dayclose.core.sql import Database, name
from dayclose.dbt.internals import Node
from dayclose.warehouse.engine import Engine
from dayclose.warehouse.records import Published, last_builds


def stamped(entry: Entry, project: Project, home: Home) -> Entry:
    return replace(
        entry,
        project=project.fingerprint,
        project_root="" if project.root == shipped() else str(project.root),
        is_home_in_project=home.root.is_relative_to(project.root),
        version=importlib.metadata.version("dayclose"),
    )


def last_entry(archive: Path, pending: Path | None = None) -> Entry | None:
    """The latest that a project has worked on. One that was only staged counts where none is archived."""
    folders = [*sorted(archive.glob("[0-9]*"), reverse=True), *(pending.glob("*") if pending else [])]
    return next((entry for entry in map(Entry.read_if_whole, folders) if entry and entry.project), None)


def project_of(home: Home, given: Path | None, entry: Entry | None) -> Project:
    if given:
        return Project(given)
    here = Path.cwd().resolve()
    if not (entry and entry.project_root):
        return Project(here if is_project(here) else None)
    root = Path(entry.project_root)
    if entry.is_home_in_project:  # The two may have been moved or copied together.
        root = next((folder for folder in [home.root, *home.root.parents] if is_project(folder)), root)
    if not is_project(root):
        raise Refusal(f"{home.root} was built by the project in {root}, which is gone. Say where it is with --project.")
    if is_project(here) and here not in (root, shipped()):
        raise Refusal(
            f"{home.root} was built by the project in {root}, and this folder is another. Choose with --project."
        )
    return Project(root)


def require_stored_columns(project: Project, published: Published) -> None:
    """A project that lacks a column which the warehouse has values in would drop them, or leave them stale."""
    lacking = []
    for interface, filled in published.ever_filled.items():
        subject = "sales" if interface == "INTRADAY" else interface.lower()
        declared = {column.name for table in project.tables if table.interface == interface for column in table.columns}
        if subject not in project.switched_off:
            lacking += [f"{subject}.{column}" for column in filled - declared] if declared else [subject]
    if names := ", ".join(sorted(set(lacking) - project.switched_off)):
        raise Refusal(
            f"The warehouse holds {names}, which the project in {project.root} does not declare. Give the project that "
            f"built it as --project. To do without, put `switched_off: [{names}]` under vars in dbt_project.yml."
        )


def require_no_gap(project: Project, engine: Engine, published: Published) -> None:
    """A fact that was switched off has missed files, reclassifications and rates."""
    with engine.published() as db:
        built = last_builds(db)
    for subject in sorted({interface.lower() for interface in published.ever_filled} - project.switched_off):
        if built.get(f"{subject}_screened", (published.batch_id,))[0] != published.batch_id:
            raise Refusal(f"{subject} was switched off, and has missed batches. Run `dayclose replay` to catch it up.")


def drop_orphans(db: Database, nodes: dict[str, Node], is_file: bool) -> None:
    """A derived table whose model is gone would stand still. On Trino it is emptied, as undo needs its snapshots."""
    derived = {table for table, (_, upkeep) in last_builds(db).items() if upkeep not in (None, "base")}
    homes = {node.alias: node.schema for node in nodes.values()}
    for schema, table, type in db.rows("select table_schema, table_name, table_type from information_schema.tables"):
        is_working = is_file or schema.startswith("work_")
        if is_working and table in derived and homes.get(table) != schema.removeprefix("work_"):
            if is_file:
                db.execute(f"drop {'view' if type == 'VIEW' else 'table'} if exists {name(schema)}.{name(table)}")
            elif type != "VIEW":
                db.execute(f"delete from {name(schema)}.{name(table)}")


def other_versions(archive: Archive, project: Project) -> str | None:
    """In words, if a replay's project is not the one that built the archive's batches."""
    entries = [entry for entry in archive.history() if entry.project]
    if not (others := [entry for entry in entries if entry.project != project.fingerprint]):
        return None
    last = others[-1]
    return (
        f"{len(others):,} of {len(entries):,} batches, the last on {last.business_dt}, were built by another version "
        f"of the project: {last.project[:8]}, on dayclose {last.version or '0.1.0'}. This replay uses "
        f"{project.fingerprint[:8]}, on dayclose {importlib.metadata.version('dayclose')}, so figures may differ."
    )
