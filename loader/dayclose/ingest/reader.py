"""One data file into one typed Parquet file.

A regular file goes straight through DuckDB's reader, which stops at any irregular row. Any other is read with its rows
numbered, so that each fault has its line. Both ways type the values with the same SQL.
"""

from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb

from dayclose.core.sql import DuckDb, name, one_file, read_parquet, text
from dayclose.ingest import sources
from dayclose.ingest.fields import Fields
from dayclose.ingest.layout import Layout, find_layout, parquet_layout
from dayclose.ingest.lines import InputFile
from dayclose.ingest.returns import with_positive_returns
from dayclose.ingest.unpacking import format_of
from dayclose.ingest.values import Field, Spelling

PARQUET = "format parquet, compression uncompressed, write_bloom_filter false, dictionary_size_limit 256"


@dataclass
class TypedRows:
    """What was read from one file."""

    table: str
    interface: str
    file_name: str
    mode: str
    parquet: str
    columns: list[str]
    # The columns that have a value in some row, and those that the interface lacks.
    filled: list[str] = field(default_factory=list)
    unknown: list[str] = field(default_factory=list)
    count: int = 0
    malformed: int = 0
    is_ambiguous: bool = False
    examples: list[str] = field(default_factory=list)
    # The rows that a mapping's `where` left out, and the places of those that were passed over as totals.
    left_out: int = 0
    totals: list[str] = field(default_factory=list)
    # In words, the columns of ids that have all been turned into numbers.
    retyped: list[str] = field(default_factory=list)
    # Under #COLUMNLIST#, the names that the file gives its columns.
    header: list[str] = field(default_factory=list)
    # The context file to which #RETURNSIGN# would be added, unless it has that line.
    return_sign_in: str = ""
    # It holds some of its file's rows, each with its row_no.
    is_numbered: bool = False
    # It is a master that was taken from a file of facts.
    is_derived: bool = False

    @property
    def record(self) -> dict[str, Any]:
        """Its row in ops.files."""
        counts = {"rows_read": self.count + self.malformed, "rows_malformed": self.malformed}
        columns = {"sent_columns": ",".join(self.columns), "filled_columns": ",".join(self.filled)}
        return {"interface": self.interface, "file_name": self.file_name, "mode": self.mode} | counts | columns


def read_file(db: DuckDb, file: InputFile, parquet: Path) -> TypedRows:
    """Write the file's good rows to `parquet`, and its malformed ones to stg.malformed."""
    is_parquet, table = format_of(file.member) == "parquet", file.table
    if is_parquet:
        file.unit, file.has_own_types = "row", True
    layout = parquet_layout(db, file) if is_parquet else find_layout(file)
    fields = Fields.of(db, file, layout)
    columns = [value.column.name for value in fields.values]
    result = TypedRows(table.name, table.interface, file.name, file.context.mode, str(parquet), columns)
    reading = Reading(db, file, layout, fields, result)
    lines: int | None
    if is_parquet:
        rows, lines = sources.parquet_rows(db, file, layout)
    else:
        rows, lines = sources.regular_rows(file, layout, numbered="kept" in fields.expressions)
    if lines is None or not reading.directly(rows, lines):
        sums = {n for n, kind in fields.operands if kind in ("number", "whole")}
        with nullcontext(rows) if is_parquet else sources.numbered_rows(file, layout, sums, result.totals) as rows:
            reading.with_faults(rows)
    result.filled = [column for column in filled_columns(db, parquet) if column in columns]
    result.unknown = [] if file.mapping and file.mapping.values else layout.unknown
    result.retyped = [] if file.context.is_lenient else retyped_columns(db, file, parquet)
    result.header = layout.header if file.context.columns else []
    result.return_sign_in = "" if file.context.return_sign or file.context.is_lenient else file.context.name
    if "sls_trx_id" in (column.name for column in table.columns) and "sls_trx_id" not in columns:
        columns.append("sls_trx_id")
    return result


def filled_columns(db: DuckDb, parquet: Path) -> list[str]:
    """Parquet's own statistics say which columns have a value, without a scan."""
    filled = db.rows(f"""
        select path_in_schema from parquet_metadata({one_file(parquet)})
        group by all having sum(num_values) > sum(stats_null_count) order by all""")
    return [column for (column,) in filled]


def retyped_columns(db: DuckDb, file: InputFile, parquet: Path) -> list[str]:
    """A column with gaps leaves pandas as 10.0, 11.0 and so on. The models know more about the ids of members."""
    table, point_zero = file.table, text(r"\d+[.,]0")
    members = {id for level in table.levels for id in level[:1]}
    if table.kind != "upsert":
        members |= {"item", "org_num", "from_org_num", "node_id"}
    ids = {column.name for column in table.columns if column.type == "varchar"} - members
    suspects = db.rows(f"""
        select path_in_schema, min(stats_min_value) from parquet_metadata({one_file(parquet)}) group by all
        having bool_and(regexp_full_match(stats_min_value, {point_zero})) order by all""")
    return [
        f"{file.name}: each {column.upper()} is like {example}"
        for column, example in suspects
        if column in ids and not column.endswith(("_desc", "_name"))
        if db.value(f"select bool_and(regexp_full_match({name(column)}, {point_zero})) from {read_parquet(parquet)}")
    ]


@dataclass
class Reading:
    db: DuckDb
    file: InputFile
    layout: Layout
    fields: Fields
    result: TypedRows

    def directly(self, rows: str, lines: int) -> bool:
        """DuckDB can lose rows in silence after an odd line end or quote, so it must account for each line."""
        spelling = Spelling(self.file, self.layout)
        for survey in (False, True):
            try:
                if survey:
                    self.fields.survey(self.db, spelling, rows)
                passed_over = self.write(rows, spelling, "error('a malformed row')")
                return self.result.count + passed_over == lines
            except duckdb.OperationalError:
                raise
            except duckdb.Error:
                continue
        return False

    def with_faults(self, rows: str) -> None:
        spelling = self.fields.survey(self.db, Spelling(self.file, self.layout), rows)
        self.write(rows, spelling, "false")
        self.note_faults(self.fields.typed(rows, spelling), spelling)

    def faults(self, spelling: Spelling) -> list[tuple[str, Field | str]]:
        """Each way in which a row can be malformed: its condition, and the value or the words for it."""
        fields = self.fields
        found: list[tuple[str, Field | str]] = [(spelling.is_unreadable(o), o) for o in fields.operands.values()]
        for name_of_result, (_, label) in fields.expressions.items():
            found.append((fields.failure(name_of_result), f"{label} cannot be worked out from this row's values"))
        for value in fields.values:
            found.append((spelling.is_unreadable(value), value))
            if value.column.must_be_filled:
                found.append((f"{value.name} is null", f"{value.label} is empty"))
        return found + [(f"trim(c{n}) <> ''", "has a value past the last named column") for n in self.layout.spare]

    def is_passed_over(self, spelling: Spelling) -> str:
        """A master that is taken from a file of facts leaves a row with no key to them."""
        keys = [
            value for value in self.fields.values if value.column.name in self.file.table.key and self.file.is_derived
        ]
        keyless = [f"(fault is null and {key.name} is null)" for key in keys]
        return f"({' or '.join([self.fields.is_left_out(spelling), *keyless])})"

    def write(self, rows: str, spelling: Spelling, if_malformed: str) -> int:
        """Returns how many rows it passed over."""
        result, typed, passed_over = self.result, self.fields.typed(rows, spelling), self.is_passed_over(spelling)
        values = {value.column.name: value.name for value in self.fields.values}
        if self.file.context.return_sign == "NEGATIVE":
            values = with_positive_returns(self.file.table, values)
        if any(column.name == "sls_trx_id" for column in self.file.table.columns):
            # Where there are no numbers, a location's day is one transaction to the rules for resends.
            values.setdefault("sls_trx_id", "''")
        result.is_numbered = self.file.unit == "row" or "kept" in self.fields.expressions
        if result.is_numbered:
            values["row_no"] = "line::bigint" + f" - {self.layout.skip}" * (self.file.unit == "line")
        malformed = " or ".join(["fault is not null", *(f"({condition})" for condition, _ in self.faults(spelling))])
        keep = f"case when {passed_over} then false when {malformed} then {if_malformed} else true end"
        listed = ", ".join(f"{sql} as {name(column)}" for column, sql in values.items())
        query = f"select {listed} from {typed} where {keep}"
        result.count = int(self.db.value(f"copy ({query}) to {text(result.parquet)} ({PARQUET})"))
        if passed_over == "(false)":
            return 0
        counts = f"count(*) filter ({self.fields.is_left_out(spelling)}), count(*) filter ({passed_over})"
        [(result.left_out, count)] = self.db.rows(f"select {counts} from {typed}")
        return int(count)

    def note_faults(self, rows: str, spelling: Spelling) -> None:
        db, file, result, details, doubts = self.db, self.file, self.result, [], []
        for condition, what in self.faults(spelling):
            said = text(what)
            if isinstance(what, Field):
                complaints = spelling.complaints(what.raw, what.column)
                reason = " ".join(f"when {each.condition} then {text(each.words)}" for each in complaints)
                value = f"replace(left({what.raw}, 60), chr(10), ' ')"
                said = f"{text(what.label)} || ' ''' || {value} || ''' ' || case {reason} end"
                doubts += [f"({condition} and {each.condition})" for each in complaints if each.has_two_readings]
            details.append(f"when {condition} then {said}")
        keys = {value.column.name: value.name for value in self.fields.values}
        db.execute(f"""
            create or replace temporary table faults as
            select line::bigint as line, raw_text,
                {keys.get("item", "null")} as item, {keys.get("org_num", "null")} as org_num,
                coalesce(fault, case {" ".join(details)} end) as detail,
                {" or ".join(doubts) or "false"} as ambiguous
            from {rows} where detail is not null and not {self.is_passed_over(spelling)};
            insert into stg.malformed by name
            select {text(file.table.interface)} as interface, {text(file.name)} as file_name, * exclude (ambiguous)
            from faults
        """)
        [(result.malformed, result.is_ambiguous)] = db.rows(
            "select count(*), count(*) filter (ambiguous) > 0 from faults"
        )
        # The first of each kind, so that one round trip shows them all.
        examples = db.rows("""
            select line, detail from faults
            order by row_number() over (partition by regexp_replace(detail, ' ''.*'' ', '') order by line), line
            limit 10
        """)
        result.examples = [f"{file.name} {file.unit} {line}: {detail}" for line, detail in sorted(examples)]
