"""What a master that is taken from a file of facts may change in the members that the warehouse knows."""

from dataclasses import replace
from pathlib import Path

from dayclose.core.sql import DuckDb, name, read_parquet
from dayclose.ingest.reader import TypedRows
from dayclose.warehouse.engine import Engine

MEMBERS = {"PRODUCT": ("item", "w_product_d"), "ORGANIZATION": ("org_num", "w_int_org_d")}


def only_new(stage: DuckDb, engine: Engine, rows: TypedRows, target: Path, condition: str = "true") -> TypedRows:
    """Less the rows of known members that meet the condition."""
    source, kept = read_parquet(rows.parquet), "false"
    if rows.interface in MEMBERS:
        key, dimension = MEMBERS[rows.interface]
        with engine.published() as db:
            known = {id for (id,) in db.rows(f"select {key} from dw.{dimension} where current_flg = 'Y'")}
        sent = stage.rows(f"select {key} from {source} where {condition}")
        stage.execute("create or replace temporary table known (id varchar)")
        stage.insert("known", [{"id": id} for (id,) in sent if id in known])
        kept = f"{key} not in (from known)"
    return replace(rows, parquet=str(target), count=stage.save(f"from {source} where {kept}", target, "parquet"))


def without_blanks(stage: DuckDb, engine: Engine, rows: TypedRows) -> TypedRows:
    """A sale with a blank category does not move its item."""
    if not (rows.is_derived and rows.interface in MEMBERS and engine.has_published()):
        return rows
    is_blank = " or ".join(f"{name(column)} is null" for column in rows.columns)
    return only_new(stage, engine, rows, Path(rows.parquet).with_suffix(".filled.parquet"), is_blank)
