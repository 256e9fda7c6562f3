"""Reads a delivery's files into typed Parquet, and notes what is wrong with them."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from dayclose.core.errors import Refusal
from dayclose.core.interfaces import Table
from dayclose.core.sql import DuckDb, read_parquet, text
from dayclose.ingest import headers
from dayclose.ingest.context import MODES, Context, in_force
from dayclose.ingest.delivery import Delivery
from dayclose.ingest.lines import InputFile
from dayclose.ingest.reader import TypedRows, read_file

SCHEMA = """
    create schema stg;
    create schema si;
    create table stg.findings (rule_id varchar, interface varchar, occurrences bigint, examples varchar);
    create table stg.malformed (
        interface varchar, file_name varchar, line bigint, raw_text varchar,
        item varchar, org_num varchar, detail varchar
    );
    create table stg.limits (interface varchar, rejects_left bigint, has_stored_context boolean);
    create table stg.lifted (rule_id varchar);
    create table stg.decisions (reject_id varchar, action varchar);
    create table stg.placeholders (key_column varchar, member varchar, currency varchar);
"""


@dataclass
class Received:
    """All that was read for one batch."""

    files: list[TypedRows] = field(default_factory=list)
    findings: list[dict[str, Any]] = field(default_factory=list)
    contexts: dict[str, str] = field(default_factory=dict)
    currencies: list[str] = field(default_factory=list)
    # Rows for stg.limits.
    limits: list[dict[str, Any]] = field(default_factory=list)
    # Those with a data file, whether or not it could be read.
    interfaces: list[str] = field(default_factory=list)

    def note(self, rule: str, interface: str, *examples: str, count: int = 0) -> None:
        found = {"occurrences": count or len(examples), "examples": "\n".join(examples[:10])}
        self.findings.append({"rule_id": rule, "interface": interface} | found)

    def query(self, table: Table) -> str:
        """A staging table's rows, each with its file, its place there and an id."""
        is_intraday = table.kind == "partition"
        selects = [
            f"""select {number << 40}::bigint + file_row_number as row_id,
                {"file_name" if is_intraday else text(rows.file_name)} as file_name,
                {"row_no" if rows.is_numbered else "file_row_number + 1"} as row_no,
                {table.select_list(rows.columns)}{", is_resend" * is_intraday}
            from {read_parquet(rows.parquet)}"""
            for number, rows in enumerate(self.files)
            if rows.table == table.name and rows.count
        ]
        empty = f"""select 0::bigint as row_id, '' as file_name, 0::bigint as row_no,
            {table.select_list([])}{", false as is_resend" * is_intraday} where false"""
        return " union all ".join(selects) or empty


@dataclass
class Intake:
    """Typed rows go to `folder`, and malformed ones to stg.malformed in `db`."""

    db: DuckDb
    stored_contexts: list[dict[str, str]]
    folder: Path
    is_history: bool = False
    is_lenient: bool = False
    received: Received = field(default_factory=Received)

    def read(self, delivery: Delivery) -> Received:
        received, packages = self.received, delivery.packages
        received.currencies = delivery.currencies
        if delivery.unknown:
            received.note("unknown_file", "PACKAGE", *delivery.unknown)
        groups: dict[str, list[InputFile]] = defaultdict(list)
        for file in sorted(delivery.files, key=lambda file: (file.whole_name, int(file.part or 0))):
            if file.is_context:
                self._read_context(file)
            else:
                groups[file.table.interface].append(file)
        received.interfaces = list(groups)
        for interface, files in groups.items():
            if len({file.is_dat for file in files}) > 1:
                received.note("two_routes", interface, " and ".join(file.name for file in files))
            elif len({bool(packages[file.package].extract_id) for file in files}) > 1:
                received.note("two_routes", interface, "A file, and the extract: see not_extracted in dayclose.toml")
            elif not any(finding["interface"] == interface for finding in received.findings):
                self._read_interface(interface, files)
        for file in delivery.files:
            if file.is_context and packages[file.package].extract_id:
                received.contexts.pop(file.name, None)  # An extract's context does not describe later nights' files.
        return received

    def _read_context(self, file: InputFile) -> None:
        if self.received.contexts.setdefault(file.name, file.text) != file.text:
            self.received.note("unreadable_file", file.table.interface, f"Two different {file.name}.ctx came.")
        try:
            Context.parse(file.text, file.name + ".ctx", file.table)
        except Refusal as refusal:
            self.received.note("unreadable_file", file.table.interface, str(refusal))

    def _context_for(self, file: InputFile) -> Context:
        contexts = in_force([*self.stored_contexts, self.received.contexts])
        owner = file.name if file.name in contexts else file.whole_name
        context = Context.parse(contexts.get(owner, ""), owner + ".ctx", file.table)
        context.is_lenient = self.is_lenient
        if self.is_history and owner not in self.received.contexts:
            context.mode = MODES[file.table.kind][0]  # The nights' spelling holds for history, but not their mode.
        if not self.is_history and (file.table.kind, context.mode) == ("positions", "REPLACE"):
            raise Refusal(f"{owner}.ctx: #MODE#REPLACE corrects snapshots in `dayclose backfill`. A night takes FULL.")
        return context

    def _read_interface(self, interface: str, files: list[InputFile]) -> None:
        note = self.received.note
        taken: dict[str, InputFile] = {}
        parts = []
        for file in files:
            try:
                file.context = self._context_for(file)
                rows = read_file(self.db, file, self.folder / file.path.with_suffix(".parquet").name)
            except Refusal as refusal:
                note("unreadable_file", interface, str(refusal))
                continue
            if rows.count and file.digest in taken:
                note("identical_parts", interface, f"{taken[file.digest].name} and {file.name}")
                continue
            taken[file.digest] = file
            parts.append(rows)
            if rows.header:
                self._remember_header(file, rows.header)
        if len({rows.mode for rows in parts}) > 1:
            note("unreadable_file", interface, "Its files have different #MODE# settings.")
        malformed, replacing = sum(rows.malformed for rows in parts), any(rows.mode == "REPLACE" for rows in parts)
        limit = 0 if replacing else min((file.context.reject_limit for file in taken.values()), default=0)
        is_stored = any(file.context.name.removesuffix(".ctx") not in self.received.contexts for file in taken.values())
        left = {"rejects_left": max(limit - malformed, 0), "has_stored_context": is_stored}
        self.received.limits.append({"interface": interface} | left)
        if malformed:
            examples = [example for rows in parts for example in rows.examples]
            if replacing:
                examples.insert(0, "No reject limit applies under #MODE#REPLACE: a lost row would undo a loaded one.")
            refused = malformed > limit or any(rows.is_ambiguous for rows in parts)
            note("malformed_rows" if refused else "rejected_rows", interface, *examples, count=malformed)
        if unknown := dict.fromkeys(column or "(no name)" for rows in parts for column in rows.unknown):
            note("unknown_columns", interface, ", ".join(unknown), count=len(unknown))
        if retyped := [example for rows in parts for example in rows.retyped]:
            note("ids_as_numbers", interface, *retyped)
        if totals := [f"{rows.file_name} line {line}" for rows in parts for line in rows.totals]:
            note("totals_rows", interface, *totals)
        self.received.files += parts

    def _remember_header(self, file: InputFile, header: list[str]) -> None:
        known = in_force([*self.stored_contexts, self.received.contexts])
        if not self.is_lenient and (moved := headers.moved_column(file, header, known)):
            self.received.note("columns_moved", file.table.interface, moved)
        self.received.contexts |= headers.record(file, header)
