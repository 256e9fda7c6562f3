"""`dayclose query`: the published warehouse, read-only."""

import csv
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

import click
import duckdb
import msgspec

from dayclose.core import console
from dayclose.core.errors import Refusal
from dayclose.core.sql import FORMULA, NUMBER, Row
from dayclose.warehouse.engine import Engine

SHOWN = 1000


def query(engine: Engine, sql: str, format: str) -> None:
    if not (statement := sql.strip().rstrip(";")):
        raise Refusal('Give a query, such as "select * from rpt.weekly_trading".')
    with engine.published() as db:
        try:
            with db.streamed(statement) as (columns, rows):
                {"table": as_table, "csv": as_csv, "json": as_json}[format](columns, rows)
        except duckdb.Error as error:
            raise Refusal(str(error)) from error


def as_table(columns: list[str], rows: Iterator[Row]) -> None:
    """Numbers are shown in full, and without the separators that would be wrong in a year or a key."""
    first = list(islice(rows, SHOWN + 1))
    console.plain_table(
        columns, first[:SHOWN], lambda value: "" if value is None else console.printable(spelled(value))
    )
    if len(first) > SHOWN:
        console.say(f"These are the first {SHOWN:,} rows. --format csv gives them all.")


def spelled(value: object) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else str(value)


def as_csv(columns: list[str], rows: Iterator[Row]) -> None:
    def cell(value: object) -> str:
        is_formula = isinstance(value, str) and re.search(FORMULA, value) and not re.fullmatch(NUMBER, value)
        return "" if value is None else "'" * bool(is_formula) + spelled(value)

    writer = csv.writer(click.get_text_stream("stdout"), lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row) for row in rows)


def as_json(columns: list[str], rows: Iterator[Row]) -> None:
    """An array with an object a line. Decimals keep their digits."""
    if len(set(columns)) < len(columns):
        raise Refusal("Two columns have one name, and JSON can keep only one. Name them with `as`.")
    encoder, out, start = (
        msgspec.json.Encoder(decimal_format="number", enc_hook=str),
        click.get_text_stream("stdout"),
        "[",
    )
    for row in rows:
        out.write(f"{start}\n{encoder.encode(dict(zip(columns, row, strict=True))).decode()}")
        start = ","
    out.write("[]\n" if start == "[" else "\n]\n")
