"""Fills the stage database from a night's files, and notes each rule that the files alone break."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dayclose.errors import Refusal
from dayclose.files.context import Context
from dayclose.files.delivery import Arrival, Delivery
from dayclose.files.lines import DataFile
from dayclose.files.package import squeezed
from dayclose.files.reader import Part, read_file
from dayclose.project import Project, Table
from dayclose.sql import Connection, insert, literal, name, one_file, records, text
from dayclose.warehouse import Published, in_force

FIRST_NIGHT = ("CALENDAR", "PRODUCT", "ORGANIZATION")
SCHEMA = """
    create schema stg;
    create schema si;
    create table stg.findings (rule_id varchar, interface varchar, occurrences bigint, examples varchar);
    create table stg.malformed (
        interface varchar, file_name varchar, line bigint, raw_text varchar,
        item varchar, org_num varchar, detail varchar
    );
    create table stg.decisions (reject_id varchar, action varchar);
    create table stg.placeholders (key_column varchar, member varchar, currency varchar);
"""


@dataclass
class Stage:
    db: Connection
    project: Project
    published: Published
    folder: Path
    parts: list[Part] = field(default_factory=list)
    contexts: dict[str, str] = field(default_factory=dict)
    findings: list[dict[str, Any]] = field(default_factory=list)
    files: list[dict[str, Any]] = field(default_factory=list)
    currency: str | None = None

    def fill(self, delivery: Delivery | None, required: list[str]) -> None:
        self.db.execute(SCHEMA)
        self.currency = self.published.currency
        if delivery:
            self._read(delivery)
        self.db.execute(";".join(self._view(table) for table in self.project.tables))
        if delivery:
            self._check_presence(delivery, required)
            self._check_masters()
            self._settle_currency(delivery.currencies)
        insert(self.db, "stg.findings", self.findings)

    def _note(self, rule: str, interface: str, *examples: str, count: int = 0) -> None:
        examples_text = "\n".join(examples[:10])
        self.findings.append(
            {"rule_id": rule, "interface": interface, "occurrences": count or len(examples), "examples": examples_text}
        )

    def _read(self, delivery: Delivery) -> None:
        if delivery.unknown:
            self._note("unknown_file", "PACKAGE", *delivery.unknown)
        for arrival in delivery.arrivals:
            if arrival.is_context:
                content = arrival.context
                if self.contexts.setdefault(arrival.name, content) != content:
                    self._note("unreadable_file", arrival.table.interface, f"Two different {arrival.name}.ctx came.")
                try:
                    Context.parse(content, arrival.name + ".ctx", arrival.table)
                except Refusal as refusal:
                    self._note("unreadable_file", arrival.table.interface, str(refusal))
        groups: dict[str, list[Arrival]] = defaultdict(list)
        for arrival in sorted(delivery.arrivals, key=lambda arrival: (arrival.whole_name, int(arrival.part or 0))):
            if not arrival.is_context:
                groups[arrival.table.interface].append(arrival)
        for interface, arrivals in groups.items():
            if len({arrival.whole_name[-3:] for arrival in arrivals}) > 1:
                self._note("two_routes", interface, " and ".join(arrival.name for arrival in arrivals))
            elif not any(finding["interface"] == interface for finding in self.findings):
                self._read_interface(interface, arrivals)

    def _read_interface(self, interface: str, arrivals: list[Arrival]) -> None:
        contexts = in_force(self.published.contexts, self.contexts)
        seen: dict[str, str] = {}
        parts, limits = [], []
        for arrival in arrivals:
            owner = arrival.name if arrival.name in contexts else arrival.whole_name
            try:
                context = Context.parse(contexts.get(owner, ""), owner + ".ctx", arrival.table)
                file = DataFile(arrival.path, arrival.name, owner + ".ctx", context, owner.endswith(".dat"))
                part = read_file(self.db, file, arrival.table, self.folder / arrival.path.with_suffix(".parquet").name)
            except Refusal as refusal:
                self._note("unreadable_file", interface, str(refusal))
                continue
            if part.rows and arrival.digest in seen:
                self._note("identical_parts", interface, f"{seen[arrival.digest]} and {arrival.name}")
                continue
            seen[arrival.digest] = arrival.name
            parts.append(part)
            limits.append(context.reject_limit)
        if len({part.mode for part in parts}) > 1:
            self._note("unreadable_file", interface, "Its files have different #MODE# settings.")
        if malformed := sum(part.malformed for part in parts):
            examples = [example for part in parts for example in part.examples]
            if replacing := any(part.mode == "REPLACE" for part in parts):
                examples.insert(0, "No reject limit applies under #MODE#REPLACE: a lost row would undo a loaded one.")
            refused = malformed > min(limits) or replacing or any(part.ambiguous for part in parts)
            self._note("malformed_rows" if refused else "rejected_rows", interface, *examples, count=malformed)
        if unknown := dict.fromkeys(column or "(no name)" for part in parts for column in part.layout.unknown):
            self._note("unknown_columns", interface, ", ".join(unknown), count=len(unknown))
        self.parts += parts
        self.files += [self._record(part) for part in parts]

    def _record(self, part: Part) -> dict[str, Any]:
        # Parquet's own statistics say which columns have a value, without a scan.
        filled = self.db.execute(f"""
            select path_in_schema from parquet_metadata({one_file(part.parquet)})
            group by all having sum(num_values) > sum(stats_null_count) order by all""").fetchall()
        return {
            "interface": part.table.interface,
            "file_name": part.name,
            "mode": part.mode,
            "rows_read": part.rows + part.malformed,
            "rows_malformed": part.malformed,
            "sent_columns": ",".join(part.columns),
            "filled_columns": ",".join(column for (column,) in filled),
        }

    def _view(self, table: Table) -> str:
        def columns(sent: list[str]) -> str:
            values = []
            for column in table.columns:
                value = name(column.name) if column.name in sent else f"null::{column.type}"
                value = f"coalesce({value}, {literal(column.default)})" if column.default else value
                values.append(f"{value} as {name(column.name)}")
            return ", ".join(values)

        selects = [
            f"""select {number << 40}::bigint + file_row_number as row_id, {text(part.name)} as file_name,
                file_row_number + 1 as row_no, {columns(part.columns)}
            from read_parquet({one_file(part.parquet)}, hive_partitioning = false)"""
            for number, part in enumerate(self.parts)
            if part.table is table and part.rows
        ]
        empty = f"select 0::bigint as row_id, '' as file_name, 0::bigint as row_no, {columns([])} where false"
        return f"create view stg.{name(table.name)} as {' union all '.join(selects) or empty}"

    def _check_presence(self, delivery: Delivery, required: list[str]) -> None:
        sent = {arrival.table.interface for arrival in delivery.arrivals if not arrival.is_context}
        interfaces = {squeezed(table.interface): table.interface for table in self.project.tables}
        for interface in FIRST_NIGHT:
            if interface not in sent and not self.published.batch_id:
                self._note("first_night_file", interface, f"{interface}.csv")
        for file_name in required:
            if not (wanted := interfaces.get(squeezed(re.sub(r"\.csv$", "", file_name, flags=re.I)))):
                raise Refusal(f"required_files in dayclose.toml names {file_name}, which is not an interface.")
            if wanted in self.published.last_filled and wanted not in sent:
                self._note("missing_file", wanted, f"{wanted}.csv")

    def _check_masters(self) -> None:
        for table in self.project.tables:
            files = [file for part, file in zip(self.parts, self.files, strict=True) if part.table is table]
            if table.kind != "full" or not files:
                continue
            full = files[0]["mode"] == "FULL"
            if not any(file["rows_read"] for file in files):
                if full:
                    self._note("empty_master", table.interface, files[0]["file_name"])
                continue
            # A file of changes may hold members with a hole, or deletions alone, so there only the header counts.
            if not full and not records(self.db, f"from stg.{name(table.name)} where delete_flg = 'N' limit 1"):
                continue
            had = self.published.last_filled.get(table.interface, set())
            filled = {column for file in files for column in file["filled_columns"].split(",")}
            sent = {column for file in files for column in file["sent_columns"].split(",")}
            if not full and not any(sent & set(level) for level in table.levels):
                continue  # It changes attributes alone, and every member keeps its parent.
            missing = [
                level[0].upper()
                for level in table.levels
                if had & set(level)
                and (
                    (full and not filled & set(level))
                    or any(not set(file["sent_columns"].split(",")) & set(level) for file in files if file["rows_read"])
                )
            ]
            if missing:
                self._note("missing_level", table.interface, *missing)

    def _settle_currency(self, named: list[str]) -> None:
        if len({*named, *filter(None, [self.currency])}) > 1:
            fixed = f", but the warehouse keeps {self.currency}" if self.currency else ""
            self._note("primary_currency", "PACKAGE", f"PRIME_CURRENCY_CODE is {' and '.join(named)}{fixed}")
        elif named and not re.fullmatch("[A-Z]{3}", named[0]):
            self._note("primary_currency", "PACKAGE", f"PRIME_CURRENCY_CODE {named[0]!r} is not three letters")
        elif not self.currency and not named:
            locations = "select curr_code from stg.w_int_org_dts union select curr_code from stg.w_int_org_ds_dat"
            named = sorted(code for (code,) in self.db.execute(locations).fetchall())
            if len(named) > 1:
                self._note("primary_currency", "PACKAGE", f"The locations trade in {', '.join(named)}")
        self.currency = self.currency or next(iter(named), None)
