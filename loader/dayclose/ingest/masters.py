"""A mapped master that comes in several files, or is taken from a file of facts, as one row for each member."""

from dataclasses import replace
from pathlib import Path

from dayclose.core.interfaces import Table
from dayclose.core.sql import DuckDb, name, read_parquet, text
from dayclose.ingest.reader import PARQUET, TypedRows, filled_columns


def latest_rows(
    db: DuckDb, table: Table, parts: list[TypedRows], target: Path, is_derived: bool
) -> tuple[TypedRows, list[str]]:
    """The last file's rows count, and of a file of facts the last value. Also returns the members whose rows differ."""
    columns = list(dict.fromkeys(column for rows in parts for column in rows.columns))
    listed, key = ", ".join(map(name, columns)), ", ".join(map(name, table.key))
    db.execute(f"""create or replace temporary table members as
        select {listed}, max({"(file_index, file_row_number)" if is_derived else "file_index"}) as place,
            count(*) as uses
        from {read_parquet(*(rows.parquet for rows in parts))} group by all""")
    if is_derived:  # A line may leave a value blank, or have a remark in place of the name.
        order = {column: "(uses, place)" if column in ("item_desc", "org_desc") else "place" for column in columns}
        chosen = ", ".join(f"arg_max({name(column)}, {by}) as {name(column)}" for column, by in order.items())
        latest = f"select {chosen} from members group by {key} order by {key}"
    else:
        latest = f"select {listed} from members qualify place = max(place) over (partition by {key}) order by {key}"
    count = int(db.value(f"copy ({latest}) to {text(target)} ({PARQUET})"))
    differing = db.rows(f"select concat_ws(', ', {key}) from members group by {key} having count(*) > 1 order by 1")
    merged = replace(
        parts[-1],
        parquet=str(target),
        columns=columns,
        filled=filled_columns(db, target),
        count=count,
        malformed=sum(rows.malformed for rows in parts),
        is_numbered=False,
        is_derived=is_derived,
    )
    return merged, [member for (member,) in differing]
