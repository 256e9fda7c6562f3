"""The dbt project that a command uses, and the interfaces that it declares."""

import csv
import hashlib
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from dayclose.core.errors import Refusal
from dayclose.core.sql import literal, name

# Of the warehouse and the archive, and so of the project that writes them.
FORMAT_VERSION = 3
PARTS = "dbt_project.yml profiles.yml selectors.yml extract macros models seeds snapshots tests/data tests/generic"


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
    def declared(cls, source: dict[str, Any]) -> "Table":
        meta = source["config"]["meta"]
        returns = meta.get("returns", ())
        columns = tuple(
            Column(
                column["name"],
                column["data_type"],
                column["name"] in meta.get("required", []),
                tuple(map(str, meta.get("codes", {}).get(column["name"], []))),
                column.get("description", ""),
            )
            for column in source["columns"]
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


def shipped() -> Path:
    """The checkout's own project, or the copy inside an installed package."""
    package = Path(__file__).resolve().parents[1]
    return package / "project" if (package / "project").exists() else package.parents[1]


def is_project(folder: Path) -> bool:
    return (folder / "dbt_project.yml").exists() and (folder / "macros" / "writes" / "nightly.sql").exists()


class Project:
    def __init__(self, root: Path | None = None) -> None:
        if root and not is_project(root):
            raise Refusal(f"{root} is not a dayclose project. Make one with `dayclose init DIR`.")
        self.root = (root or (Path.cwd() if is_project(Path.cwd()) else shipped())).resolve()

    def files(self) -> list[Path]:
        parts = [self.root / part for part in PARTS.split()]
        return sorted(path for part in parts for path in (part, *part.rglob("*")) if path.is_file())

    def require_own_format(self) -> None:
        try:
            version = yaml.safe_load((self.root / "dbt_project.yml").read_bytes()).get("vars", {}).get("format_version")
        except (yaml.YAMLError, AttributeError):
            return  # dbt says what is wrong with it.
        if version != FORMAT_VERSION:
            raise Refusal(
                f"{self.root} is a copy of another version of dayclose's project. "
                "Run `dayclose init` into a new folder, and make your changes there again."
            )

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(bytes(self.root))
        for path in self.files():
            digest.update(bytes(path) + path.read_bytes())
        return digest.hexdigest()

    @cached_property
    def tables(self) -> list[Table]:
        tables: list[Table] = []
        for path in sorted((self.root / "models" / "staging").rglob("*.yml")):
            try:
                declared = yaml.load(path.read_bytes(), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
                for source in declared.get("sources", []):
                    if source["name"] == "stg":
                        tables += map(Table.declared, source["tables"])
            except (yaml.YAMLError, KeyError) as error:
                raise Refusal(f"{path} is not a whole declaration: {error}") from error
        return tables

    def table_of(self, interface: str) -> Table:
        return next(table for table in self.tables if table.interface == interface)

    @cached_property
    def rules(self) -> dict[str, dict[str, str]]:
        with (self.root / "seeds" / "validation_rules.csv").open(encoding="utf-8", newline="") as file:
            return {rule["rule_id"]: rule for rule in csv.DictReader(file)}


def init(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise Refusal(f"{folder} is not empty. Name a new folder.")
    source = Project(shipped())
    for path in source.files():
        target = folder / path.relative_to(source.root)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target)
    (folder / ".gitignore").write_text("/target/\n/logs/\n/warehouse/\n.user.yml\n")
