"""The dbt project that a command uses: a whole one, such as a clone, or a user's own on top of the installed one."""

import csv
import hashlib
import os
import re
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
import yaml

from dayclose.core.errors import Refusal
from dayclose.core.interfaces import Table

# Of the warehouse and the archive, and so of the project that writes them.
FORMAT_VERSION = 3
SETTINGS = ("dbt_project.yml", "profiles.yml", "selectors.yml")
FOLDERS = ("extract", "macros", "models", "seeds", "snapshots", "tests/data", "tests/generic")
# In a user's own project, the folder that holds the installed version's files.
INSTALLED = ".dayclose"
UPGRADE = (
    "Run `dayclose init` into a new folder, and copy into it the files that you added or changed. "
    "Columns that you added go under extra_columns in its dbt_project.yml."
)


class ExtraColumn(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    data_type: str
    description: str = ""


def shipped() -> Path:
    """The checkout's own project, or the copy inside an installed package."""
    package = Path(__file__).resolve().parents[1]
    return package / "project" if (package / "project").exists() else package.parents[1]


def is_own_project(folder: Path) -> bool:
    settings = folder / "dbt_project.yml"
    return settings.is_file() and f"{INSTALLED}/macros".encode() in settings.read_bytes()


def is_project(folder: Path) -> bool:
    is_whole = (folder / "dbt_project.yml").exists() and (folder / "macros" / "writes" / "nightly.sql").exists()
    return is_whole or is_own_project(folder)


def files_in(root: Path, parts: list[str]) -> dict[str, Path]:
    """By their paths from `root`. dbt passes over hidden and backup files, and so does this."""
    found = {part: root / part for part in parts if (root / part).is_file()}
    for part in parts:
        for folder, _, names in os.walk(root / part):
            paths = (Path(folder, name) for name in names if name[0] not in ".#~" and name[-1] != "~")
            found |= {Path(os.path.relpath(path, root)).as_posix(): path for path in paths if path.is_file()}
    return dict(sorted(found.items()))


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.load(path.read_bytes(), Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader)) or {}
        return msgspec.convert(content, dict[str, Any])
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise Refusal(f"{path} cannot be read: {error}") from error


class Project:
    def __init__(self, root: Path | None = None) -> None:
        if root and not is_project(root):
            raise Refusal(f"{root} is not a dayclose project. Make one with `dayclose init DIR`.")
        self.root = (root or shipped()).resolve()
        self.is_own = is_own_project(self.root)

    @cached_property
    def config(self) -> dict[str, Any]:
        return read_yaml(self.root / "dbt_project.yml")

    def variable(self, key: str, type: Any, shape: str) -> Any:
        try:
            return msgspec.convert((self.config.get("vars") or {}).get(key) or type(), type)
        except msgspec.ValidationError as error:
            raise Refusal(f"{self.root / 'dbt_project.yml'}: {key} must be {shape}. {error}.") from error

    @cached_property
    def switched_off(self) -> set[str]:
        """Subjects, models, and columns as `subject.column`."""
        return {name.lower() for name in self.variable("switched_off", list[str], "a list of names")}

    @cached_property
    def own_files(self) -> dict[str, Path]:
        if not self.is_own:
            return files_in(self.root, [*SETTINGS, *FOLDERS])
        paths = (path for key, listed in self.config.items() if key.endswith("-paths") for path in listed or ())
        return files_in(self.root, [*SETTINGS, "extract", *(path for path in paths if not path.startswith(INSTALLED))])

    @cached_property
    def installed_files(self) -> dict[str, Path]:
        """Those of the installed version, for a project of the user's own. The unit tests are of no use there."""
        files = files_in(shipped(), list(FOLDERS)) if self.is_own else {}
        return {name: path for name, path in files.items() if not name.startswith("models/unit_tests/")}

    @property
    def files(self) -> dict[str, Path]:
        return self.installed_files | self.own_files

    def require_own_format(self) -> None:
        state = self.files.get("macros/night/state.sql")
        if not (state and re.search(rf"macro format_version\(\) %}}{FORMAT_VERSION}\b", state.read_text())):
            raise Refusal(f"{self.root} is a copy of another version of dayclose's project. {UPGRADE}")

    @cached_property
    def fingerprint(self) -> str:
        """Of its contents, wherever it lies."""
        digest = hashlib.sha256()
        packages = files_in(self.root, [self.config.get("packages-install-path") or "dbt_packages"])
        for name, path in [*self.installed_files.items(), *self.own_files.items(), *packages.items()]:
            digest.update(os.fsencode(name) + path.read_bytes())
        return digest.hexdigest()

    @cached_property
    def tables(self) -> list[Table]:
        shape = "columns by interface, such as {PRODUCT: [{name: colour, data_type: varchar}]}"
        extra = msgspec.to_builtins(self.variable("extra_columns", dict[str, list[ExtraColumn]], shape))
        tables: list[Table] = []
        for name, path in sorted(self.files.items()):
            is_ours = name in self.installed_files or not self.is_own
            if name.endswith((".yml", ".yaml")) and name.startswith("models/staging/" if is_ours else "models/"):
                try:
                    sources = (source for source in read_yaml(path).get("sources", []) if source["name"] == "stg")
                    tables += (Table.declared(table, extra) for source in sources for table in source["tables"])
                except (KeyError, TypeError) as error:
                    needs = "a name, columns with data types, and an interface and a kind under config.meta"
                    raise Refusal(
                        f"{path} is not a whole declaration ({error}). A table of stg has {needs}."
                    ) from error
        self._check_extra_columns(extra, tables)
        return tables

    def _check_extra_columns(self, extra: dict[str, list[dict[str, str]]], tables: list[Table]) -> None:
        where = f"extra_columns in {self.root / 'dbt_project.yml'}"
        owners = {table.interface if table.csv else str(table.dat).removesuffix(".dat") for table in tables} - {"None"}
        if unknown := sorted(extra.keys() - owners):
            raise Refusal(f"{where} names {unknown[0]}. It takes {', '.join(sorted(owners))}.")
        for name in (column["name"] for columns in extra.values() for column in columns):
            if not re.fullmatch("[a-z][a-z0-9_]*", name):
                raise Refusal(f"{where}: write {name!r} with small letters, digits and underscores.")
            if twice := [table for table in tables if [column.name for column in table.columns].count(name) > 1]:
                raise Refusal(f"{where}: {twice[0].interface} has {name} already.")

    def table_of(self, interface: str) -> Table:
        return next(table for table in self.tables if table.interface == interface)

    @cached_property
    def rules(self) -> dict[str, dict[str, str]]:
        with self.files["seeds/validation_rules.csv"].open(encoding="utf-8", newline="") as file:
            return {rule["rule_id"]: rule for rule in csv.DictReader(file)}
