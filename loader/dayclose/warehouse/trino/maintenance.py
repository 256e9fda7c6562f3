"""Compaction and snapshot expiry."""

from dayclose.core import console
from dayclose.warehouse.trino import pointer
from dayclose.warehouse.trino.connection import Trino, in_parallel, run_all
from dayclose.warehouse.trino.pointer import Pointer, working

# Longer than it takes from reading a snapshot's age to the expiry itself.
MARGIN_SECONDS = 60
CONTROL = ("control.pointer", "control.lease")


def maintain(now: Pointer, keep: float) -> None:
    run_all(f"alter table {working(table)} execute optimize" for table in [*now.tables, *CONTROL])
    with Trino() as db:
        tables = pointer.working_tables(db, now.tables)
        pointer.switch(db, now, tables, now.restore)
        views = pointer.views(db)

    def expire(db: Trino, table: str) -> int:
        """Expiry goes by age, so it must stop short of the oldest snapshot that a view or an undo names."""
        needed = [0, *pointer.pinned(views.get(table, "")), now.restore.get(table, {}).get("snapshot", 0)]
        count, age = db.rows(f"""
            select count(*), max(date_diff('second', committed_at, now()))
                filter (where snapshot_id in ({", ".join(map(str, needed))}))
            from {working(table, "$snapshots")}""")[0]
        threshold = f"retention_threshold => '{max(keep, (age or 0) + MARGIN_SECONDS):.0f}s'"
        db.execute(f"alter table {working(table)} execute expire_snapshots({threshold})")
        db.execute(f"alter table {working(table)} execute remove_orphan_files({threshold})")
        return int(count - db.value(f"select count(*) from {working(table, '$snapshots')}"))

    expired = sum(in_parallel(expire, [*tables, *CONTROL]))
    compacted = sum(state != now.tables.get(table) for table, state in tables.items())
    console.say(f"Compacted {compacted} tables, and expired {expired:,} snapshots.")
