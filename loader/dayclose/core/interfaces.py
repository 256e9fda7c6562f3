"""An interface as models/staging declares it."""

from dataclasses import dataclass
from typing import Any

from dayclose.core.sql import literal, name


@dataclass(frozen=True)
class Column:
    name: str
    type: str
    required: bool
    codes: tuple[str, ...]
    description: str

    @property
    def must_be_filled(self) -> bool:
        return self.required and not self.is_measure

    @property
    def is_measure(self) -> bool:
        return self.name.endswith(("_qty", "_amt_lcl"))

    @property
    def is_amount(self) -> bool:
        return self.name.endswith("_amt_lcl")

    @property
    def default(self) -> str | None:
        return self.codes[0] if self.codes and not self.required else None


@dataclass(frozen=True)
class Table:
    """A staging table, and the files that fill it."""

    name: str
    interface: str
    kind: str
    csv: str | None
    dat: str | None
    columns: tuple[Column, ...]
    key: tuple[str, ...]
    levels: tuple[tuple[str, ...], ...]
    description: str
    # The measures of a return, its units and its amount first.
    returns: tuple[str, ...] = ()

    @property
    def is_fact(self) -> bool:
        return self.kind in ("transactions", "positions")

    def select_list(self, sent: list[str]) -> str:
        """SQL for every column of the table, from a file that has those in `sent`."""
        values = []
        for column in self.columns:
            value = name(column.name) if column.name in sent else f"null::{column.type}"
            value = f"coalesce({value}, {literal(column.default)})" if column.default else value
            values.append(f"{value} as {name(column.name)}")
        return ", ".join(values)

    @classmethod
    def declared(cls, source: dict[str, Any], extra_columns: dict[str, list[dict[str, str]]]) -> "Table":
        meta = source["config"]["meta"]
        owner = meta["dat"] if source["name"].endswith("_dat") else meta.get("columns_of", meta["interface"])
        returns = meta.get("returns", ())
        columns = tuple(
            Column(
                column["name"],
                column["data_type"],
                column["name"] in meta.get("required", []),
                tuple(map(str, meta.get("codes", {}).get(column["name"], []))),
                column.get("description", ""),
            )
            for column in [*source["columns"], *extra_columns.get(owner, [])]
        )
        return cls(
            source["name"],
            meta["interface"],
            meta["kind"],
            None if source["name"].endswith("_dat") or meta["kind"] == "partition" else f"{meta['interface']}.csv",
            f"{meta['dat']}.dat" if "dat" in meta else None,
            columns,
            tuple(meta.get("key", [])),
            tuple(tuple(lvl[role] for role in ("id", "local_id") if role in lvl) for lvl in meta.get("levels", [])),
            source.get("description", ""),
            tuple(column.name for column in columns if column.is_measure and column.name.startswith(returns)),
        )
