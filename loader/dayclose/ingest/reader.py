"""One data file into one typed Parquet file.

A regular file goes straight through DuckDB's reader, which stops at any irregular row. Any other is first split into
numbered records in Python, so that each fault has its line. Both ways type the values with the same SQL.
"""

import csv
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import duckdb

from dayclose.core.sql import DuckDb, name, one_file, read_parquet, text
from dayclose.ingest.layout import Layout, find_layout
from dayclose.ingest.lines import InputFile
from dayclose.ingest.not_data import NotData
from dayclose.ingest.returns import with_positive_returns
from dayclose.ingest.unpacking import MAX_LINE
from dayclose.ingest.values import Spelling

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
    # The lines that were passed over as totals.
    totals: list[int] = field(default_factory=list)
    # In words, the columns of ids that have all been turned into numbers.
    retyped: list[str] = field(default_factory=list)
    # Under #COLUMNLIST#, the names that the file gives its columns.
    header: list[str] = field(default_factory=list)
    # The context file to which #RETURNSIGN# would be added, unless it has that line.
    return_sign_in: str = ""
    # It holds some of its file's rows, each with its row_no.
    is_numbered: bool = False

    @property
    def record(self) -> dict[str, Any]:
        """Its row in ops.files."""
        counts = {"rows_read": self.count + self.malformed, "rows_malformed": self.malformed}
        columns = {"sent_columns": ",".join(self.columns), "filled_columns": ",".join(self.filled)}
        return {"interface": self.interface, "file_name": self.file_name, "mode": self.mode} | counts | columns


def read_file(db: DuckDb, file: InputFile, parquet: Path) -> TypedRows:
    """Write the file's good rows to `parquet`, and its malformed ones to stg.malformed."""
    layout, table = find_layout(file), file.table
    columns = [column.name for column in layout.columns.values()]
    result = TypedRows(table.name, table.interface, file.name, file.context.mode, str(parquet), columns)
    if not read_directly(db, file, layout, result):
        read_line_by_line(db, file, layout, result)
    result.filled, result.unknown = filled_columns(db, parquet), layout.unknown
    result.retyped = [] if file.context.is_lenient else retyped_columns(db, file, parquet)
    result.header = layout.header if file.context.columns else []
    result.return_sign_in = "" if file.context.return_sign or file.context.is_lenient else file.context.name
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


def read_directly(db: DuckDb, file: InputFile, layout: Layout, result: TypedRows) -> bool:
    """DuckDB can lose rows in silence after an odd line end or quote, so it must return one row for each line."""
    lines = file.count_lines()
    if lines is None or file.encoding != "utf-8" or not file.context.ignore_blank_lines:
        return False
    rows = direct_rows(file, layout)
    for survey in (False, True):
        try:
            spelling = (
                Spelling.survey(db, file.context, layout, rows) if survey else Spelling.plain(file.context, layout)
            )
            result.count = write(db, file, layout, spelling, rows, result.parquet, "error('a malformed row')")
            return result.count == lines - layout.skip
        except duckdb.OperationalError:
            raise
        except duckdb.Error:
            continue
    return False


def read_csv(path: Path, columns: list[str], options: str) -> str:
    # The null text is one that never occurs, so that an empty field differs from one that is not there.
    types = ", ".join(f"'{column}': 'varchar'" for column in columns)
    return f"""read_csv({one_file(path)}, auto_detect = false, header = false, columns = {{{types}}},
        nullstr = '\1', hive_partitioning = false, compression = 'none', {options})"""


def direct_rows(file: InputFile, layout: Layout) -> str:
    width = len(layout.names)
    columns = [f"c{n}" for n in range(width)]
    quote = text("" if file.is_dat else '"')
    line_end = text(layout.line_end.replace("\r", "\\r").replace("\n", "\\n"))
    # DuckDB drops empty fields past the last column in silence. One more column shows them.
    source = read_csv(
        file.path,
        [*columns, "surplus"],
        f"""delim = {text(layout.delimiter)}, quote = {quote}, escape = {quote}, new_line = {line_end},
        skip = {layout.skip}, null_padding = true, max_line_size = {MAX_LINE}""",
    )
    # It also keeps the quotes of a value that is padded in front of them.
    padded = [f"(prefix(c{n}, ' ') and '\"' in c{n})" for n, col in layout.columns.items() if col.type == "varchar"]
    doubt = " or ".join([f"c{width - 1} is null", "surplus is not null", *padded, *NotData(file, layout).doubts])
    return f"(select *, case when {doubt} then 'irregular' end as fault from {source})"


def typed(rows: str, layout: Layout, spelling: Spelling) -> str:
    """The rows with a typed v<n> beside each raw c<n>."""
    values = ", ".join(f"{spelling.value(f'c{n}', column)} as v{n}" for n, column in layout.columns.items())
    return f"(select *, {values} from {rows})"


def faults(layout: Layout, spelling: Spelling) -> list[tuple[str, int | None, str]]:
    """Each way in which a row can be malformed: its condition, its column, and fixed words if it has any."""
    found: list[tuple[str, int | None, str]] = []
    for n, column in layout.columns.items():
        found.append((spelling.is_unreadable(f"c{n}", f"v{n}", column), n, ""))
        if column.must_be_filled:
            found.append((f"v{n} is null", None, f"{column.name.upper()} is empty"))
    found += [(f"trim(c{n}) <> ''", None, "has a value past the last named column") for n in layout.spare]
    return found


def write(
    db: DuckDb, file: InputFile, layout: Layout, spelling: Spelling, rows: str, parquet: str, if_malformed: str
) -> int:
    malformed = " or ".join(["fault is not null", *(f"({condition})" for condition, _, _ in faults(layout, spelling))])
    values = {column.name: f"v{n}" for n, column in layout.columns.items()}
    if file.context.return_sign == "NEGATIVE":
        values = with_positive_returns(file.table, values)
    columns = ", ".join(f"{value} as {name(column)}" for column, value in values.items())
    keep = f"case when {malformed} then {if_malformed} else true end"
    query = f"select {columns} from {typed(rows, layout, spelling)} where {keep}"
    return int(db.value(f"copy ({query}) to {text(parquet)} ({PARQUET})"))


def read_line_by_line(db: DuckDb, file: InputFile, layout: Layout, result: TypedRows) -> None:
    width, not_data = len(layout.names), NotData(file, layout)
    numbered = file.path.with_suffix(".numbered")
    with numbered.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, quoting=csv.QUOTE_ALL, lineterminator="\n")
        for line, raw, fields in file.records(layout.delimiter, layout.skip, width):
            if not_data.passes_over(line, raw, fields):
                continue
            if fields is None:
                fault = "has a stray quote"
            elif not "".join(fields).strip(" \t\u00a0"):
                if file.context.ignore_blank_lines:
                    continue
                fault = "is blank, and #IGNOREBLANKLINES# is false"
            else:
                fault = "" if len(fields) == width else f"has {len(fields)} fields, not {width}"
            writer.writerow([line, raw, fault, *([""] * width if fault or not fields else fields)])
    source = read_csv(
        numbered,
        ["line", "raw_text", "fault", *(f"c{n}" for n in range(width))],
        f"""delim = ',', quote = '"', escape = '"', new_line = '\\n', max_line_size = {MAX_LINE * 16}""",
    )
    source = f"(select * replace (nullif(fault, '') as fault) from {source})"
    spelling = Spelling.survey(db, file.context, layout, source)
    result.count = write(db, file, layout, spelling, source, result.parquet, "false")
    result.totals = not_data.totals
    note_faults(db, file, layout, spelling, typed(source, layout, spelling), result)
    numbered.unlink()


def note_faults(db: DuckDb, file: InputFile, layout: Layout, spelling: Spelling, rows: str, result: TypedRows) -> None:
    details, doubts = [], []
    for condition, n, words in faults(layout, spelling):
        said = text(words)
        if n is not None:
            complaints = spelling.complaints(f"c{n}", layout.columns[n])
            reason = " ".join(f"when {complaint.condition} then {text(complaint.words)}" for complaint in complaints)
            value = f"replace(left(c{n}, 60), chr(10), ' ')"
            said = f"{text(layout.columns[n].name.upper())} || ' ''' || {value} || ''' ' || case {reason} end"
            doubts += [f"({condition} and {c.condition})" for c in complaints if c.has_two_readings]
        details.append(f"when {condition} then {said}")
    keys = {column.name: f"v{n}" for n, column in layout.columns.items()}
    db.execute(f"""
        create or replace temporary table faults as
        select line::bigint as line, raw_text,
            {keys.get("item", "null")} as item, {keys.get("org_num", "null")} as org_num,
            coalesce(fault, case {" ".join(details)} end) as detail, {" or ".join(doubts) or "false"} as ambiguous
        from {rows} where detail is not null;
        insert into stg.malformed by name
        select {text(file.table.interface)} as interface, {text(file.name)} as file_name, * exclude (ambiguous)
        from faults
    """)
    [(result.malformed, result.is_ambiguous)] = db.rows("select count(*), count(*) filter (ambiguous) > 0 from faults")
    # The first of each kind, so that one round trip shows them all.
    examples = db.rows("""
        select line, detail from faults
        order by row_number() over (partition by regexp_replace(detail, ' ''.*'' ', '') order by line), line limit 10
    """)
    result.examples = [f"{file.name} line {line}: {detail}" for line, detail in sorted(examples)]
