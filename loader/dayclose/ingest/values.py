"""SQL that turns a file's text into typed values, strictly: what is not plainly a value becomes null."""

from dataclasses import dataclass, field
from datetime import date

from dayclose.core.project import Column
from dayclose.core.sql import DuckDb, text
from dayclose.ingest import dates
from dayclose.ingest.layout import Layout
from dayclose.ingest.lines import InputFile

# Over 500 years of days: a column with more different values than this is not dates.
MAX_DATES = 200_000
SPACES = " '\u2019\u00a0\u202f"
BLANKS = text(" \t\u00a0")
SPREADSHEET_ID = r"\d([.,]\d+)?[Ee]\+\d+"


def number_pattern(decimal: str) -> str:
    group = "," if decimal == "." else r"\."
    grouped = rf"[1-9]\d{{0,2}}(({group}\d{{3}})+|([{SPACES}]\d{{3}})+)|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    return rf"[+-]?({grouped}|\d*)([{decimal}]\d*)?([eE][+-]?\d+)?"


def matches(value: str, pattern: str) -> str:
    return f"regexp_full_match({value}, {text(pattern)})"


def day_part(raw: str) -> str:
    """Without its time, a date has few enough distinct values to be looked up."""
    compact = text(r"^(\d{8})T?([01]\d|2[0-3])[0-5]\d([0-5]\d)?$")
    return f"regexp_replace(regexp_replace(trim({raw}), {text(dates.TIME + '$')}, '', 'i'), {compact}, '\\1')"


def signed(raw: str) -> str:
    """Accountants write (5) and 5- for -5."""
    return rf"regexp_replace(replace(trim({raw}, {BLANKS}), chr(8722), '-'), '^(?:\((.*)\)|(.*\d)-)$', '-\1\2')"


@dataclass
class Spelling:
    """How one file writes numbers and dates. Until it is surveyed, only the plain forms are taken."""

    file: InputFile
    surveyed: bool = False
    decimal: str = "."
    settled: bool = False
    dates: dict[str, date] = field(default_factory=dict)
    ambiguous_dates: set[str] = field(default_factory=set)

    @classmethod
    def survey(cls, db: DuckDb, file: InputFile, layout: Layout, rows: str) -> "Spelling":
        def all_values(kind: str) -> str:
            columns = [f"c{n}" for n, column in layout.columns.items() if column.type.startswith(kind)]
            return f"(select distinct unnest([{', '.join(columns) or 'null::varchar'}]) as raw from {rows})"

        spelling = cls(file, True, file.context.decimal or ".", bool(file.context.decimal))
        found = db.rows(
            f"select distinct {day_part('raw')} from {all_values('date')} where raw <> '' limit {MAX_DATES}"
        )
        spelling.dates, spelling.ambiguous_dates = dates.read_all((raw for (raw,) in found), file.context.date_pattern)
        if not spelling.settled:
            point, comma = (matches(signed("raw"), number_pattern(mark)) for mark in ".,")
            points, commas, grouped = db.rows(f"""
                select count(*) filter (point), count(*) filter (not point), count(*) filter (point and ',' in raw)
                from (select raw, {point} as point, {comma} as comma from {all_values("decimal")})
                where point <> comma""")[0]
            spelling.decimal = "," if commas > points else "."
            # 12.50 elsewhere does not prove that the comma in 1,234 groups digits; 1,234.50 does.
            spelling.settled = not points if commas > points else bool(grouped and not commas)
        return spelling

    def value(self, raw: str, column: Column) -> str:
        if column.type == "date":
            return self._date(raw)
        if column.type.startswith("decimal"):
            return self._number(raw, column.type)
        if column.type != "varchar":
            number = self._number(raw, "decimal(38,12)")
            return f"case when {number} = floor({number}) then try_cast({number} as {column.type}) end"
        if column.codes:
            code = f"upper({trimmed(raw)})"
            return f"case when {code} in ({', '.join(map(text, column.codes))}) then {code} end"
        if column.name.endswith(("curr_code", "curcy_cd")):
            return f"case when {matches(trimmed(raw), '[A-Za-z]{3}')} then upper({trimmed(raw)}) end"
        kept = f"nullif({trimmed(raw, self.file.context.trim)}, '')"
        if column.name.endswith(("_desc", "_name")):
            return kept
        return f"case when not ('+' in {raw} and {matches(trimmed(raw), SPREADSHEET_ID)}) then {kept} end"

    def _date(self, raw: str) -> str:
        if self.surveyed:
            keys, days = (", ".join(map(text, part)) for part in (self.dates, self.dates.values()))
            return f"([{days}]::date[])[list_position([{keys}]::varchar[], {day_part(raw)})]"
        if self.file.context.date_pattern:
            return "null::date"
        return f"""case when {raw} >= '19' and ' ' not in {raw} then case strlen({raw})
            when 8 then try_strptime({raw}, '%Y%m%d') when 10 then try_strptime({raw}, '%Y-%m-%d') end end::date"""

    def _number(self, raw: str, type: str) -> str:
        # DuckDB's cast would take 1_000.
        plain = f"case when '_' not in {raw} then try_cast({raw} as {type}) end"
        if not self.surveyed:
            return plain if self.file.context.decimal != "," else f"null::{type}"
        grouping = text("[" + SPACES + ("," if self.decimal == "." else ".") + "]")
        digits = f"replace(regexp_replace({signed(raw)}, {grouping}, '', 'g'), ',', '.')"
        readable = f"{matches(signed(raw), number_pattern(self.decimal))} and not {self._has_two_readings(raw)}"
        # Most values need no pattern: they are plain but for the decimal mark.
        quick = (
            plain
            if self.decimal == "."
            else f"""case when '.' not in {raw} and '_' not in {raw}
            and {self.settled} then try_cast(replace({raw}, ',', '.') as {type}) end"""
        )
        return f"coalesce({quick}, case when {raw} <> '' and {readable} then try_cast({digits} as {type}) end)"

    def _has_two_readings(self, raw: str) -> str:
        marks = "," if self.decimal == "." else ".,"
        return "false" if self.settled else matches(signed(raw), rf"[+-]?[1-9]\d{{0,2}}[{marks}]\d{{3}}")

    def is_ambiguous(self, raw: str, column: Column) -> str:
        if column.type == "date" and self.ambiguous_dates:
            return f"{day_part(raw)} in ({', '.join(map(text, self.ambiguous_dates))})"
        return self._has_two_readings(raw) if column.type.startswith("decimal") else "false"

    def complaint(self, raw: str, column: Column) -> str:
        """SQL for what is wrong with a value that `value` could not read."""
        settle = f"Say which in {self.file.context.name}:"
        if column.type == "date":
            cases = {
                self.is_ambiguous(raw, column): f"has two readings. {settle} #DATEFORMAT#DD/MM/YYYY# or MM/DD/YYYY",
                "true": f"does not fit #DATEFORMAT# in {self.file.context.name}"
                if self.file.context.date_pattern
                else f"is not a date. Write 20240126, or give #DATEFORMAT# in {self.file.context.name}",
            }
        elif column.type.startswith("decimal"):
            other = "," if self.decimal == "." else "."
            cases = {
                self.is_ambiguous(
                    raw, column
                ): f"has two readings. {settle} #DECIMALSEPARATOR#,# or #DECIMALSEPARATOR#.#",
                f"{matches(raw, '.*[0-9].*')} and {matches(signed(raw), number_pattern(self.decimal))}": (
                    f"is too large for {column.type.upper()}"
                ),
                f"{matches(raw, '.*[0-9].*')} and {matches(signed(raw), number_pattern(other))}": (
                    f"has another decimal mark than the file's {self.decimal!r} (#DECIMALSEPARATOR#)"
                ),
                "true": "is not a number",
            }
        elif column.type != "varchar":
            cases = {"true": "is not a whole number"}
        elif column.codes:
            cases = {"true": f"is not one of {', '.join(column.codes)}"}
        elif column.name.endswith(("curr_code", "curcy_cd")):
            cases = {"true": "is not a currency code of three letters"}
        else:
            cases = {"true": "is an id that a spreadsheet has turned into a number. Export the column as text"}
        return "case " + " ".join(f"when {test} then {text(words)}" for test, words in cases.items()) + " end"


def trimmed(raw: str, function: str = "trim") -> str:
    """The form that names its characters is slow, so it is kept for values with a tab."""
    if not function:
        return raw
    return f"case when chr(9) in {raw} then {function}({raw}, {BLANKS}) else {function}({raw}) end"
