"""The migration on Trino. Readers' views name the working tables, so it is published by itself, with the same rows."""

from dayclose.core.project import FORMAT_VERSION
from dayclose.warehouse import migration
from dayclose.warehouse.trino import pointer
from dayclose.warehouse.trino.connection import Trino
from dayclose.warehouse.trino.pointer import Pointer, Tables, public, working


def migrate(db: Trino, now: Pointer) -> bool:
    """It goes on from wherever a kill stopped it."""
    old = {table: at["columns"] for table, at in now.tables.items() if table in migration.REPLACED}
    if not old:
        return False
    if db.value("select version from ops.format") < FORMAT_VERSION:
        # The night before is migrated too, so that it can still be gone back to.
        restore = now.restore and without_replaced(with_new_tables(db, now.restore))
        pointer.switch(db, now, with_new_tables(db, now.tables), restore)
        now = Pointer.read(db) or now
    # Readers leave the old tables before these are dropped.
    for view, query in migration.views(old, "dw").items():
        db.execute(f"create or replace view {public(view)} as {query}")
    present = pointer.views(db, "work_")
    for view, query in migration.views(old, "work_dw").items():
        if view not in present:
            db.execute_together([f"drop table if exists {working(view)}", f"create view {working(view)} as {query}"])
    pointer.switch(db, now, without_replaced(now.tables), now.restore)
    return True


def with_new_tables(db: Trino, tables: Tables) -> Tables:
    new = migration.tables(
        {table: f"{working(table)} for version as of {at['snapshot']}" for table, at in tables.items()}
    )
    for table, (query, column) in new.items():
        layout = f"with (partitioning = array['{column}'])" if column else ""
        db.execute(f"create or replace table {working(table)} {layout} as {query}")
    return tables | {table: at for table, at in pointer.working_tables(db, {}).items() if table in new}


def without_replaced(tables: Tables) -> Tables:
    return {table: at for table, at in tables.items() if table not in migration.REPLACED}
