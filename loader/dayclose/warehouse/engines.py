"""Chooses a home's engine."""

from dayclose.core.home import Home
from dayclose.warehouse.duckdb.engine import DuckDbEngine
from dayclose.warehouse.engine import Engine


def engine_of(home: Home) -> Engine:
    if home.target == "trino":
        from dayclose.warehouse.trino.engine import TrinoEngine  # Its client is an optional extra.

        return TrinoEngine(home)
    return DuckDbEngine(home)
