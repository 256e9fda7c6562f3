"""A Trino warehouse of 0.1.0 under today's dayclose. It needs a catalog of its own."""

import pytest

from dayclose.core.home import environment
from dayclose.warehouse.migration import REPLACED
from dayclose.warehouse.trino import pointer
from dayclose.warehouse.trino.connection import Trino
from servers import trino_cluster
from shop import OPENING, SECOND, stock


def positions():
    with Trino(is_batch=False) as db:
        tables = {table: db.records(f"select * from {table}") for table in REPLACED}
    return {
        table: sorted(str([value for name, value in row.items() if name not in ("batch_id", "run_id")]) for row in rows)
        for table, rows in tables.items()
    }


@pytest.mark.slow
def test_readers_keep_their_rows_through_a_stopped_migration_and_undo_still_works(empty, tmp_path, monkeypatch):
    with trino_cluster(tmp_path) as variables, environment(**variables):
        empty.released("run", empty.package(1, OPENING), "--target", "trino")
        first = positions()
        empty.released("run", empty.package(2, SECOND))
        second, switch = positions(), pointer.switch

        def stop_before_the_last_switch(db, now, tables, restore):
            if REPLACED[0] not in tables:
                raise KeyboardInterrupt
            switch(db, now, tables, restore)

        with monkeypatch.context() as patch:
            patch.setattr(pointer, "switch", stop_before_the_last_switch)
            empty.night(3, code=1)
        assert positions() == second
        assert "future_position" in empty.night(3, INVENTORY=[stock("7", "2", 9, 1)], code=1)
        assert positions() == second
        empty.cli("undo")
        assert positions() == first
