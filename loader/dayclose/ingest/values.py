"""SQL that turns a file's text into typed values, strictly: what is not plainly a value becomes null."""

from dataclasses import dataclass, replace

from dayclose.core.interfaces import Column
from dayclose.core.sql import DuckDb, text
from dayclose.ingest import stored_types
from dayclose.ingest.date_columns import Dates
from dayclose.ingest.layout import Layout
from dayclose.ingest.lines import InputFile
from dayclose.ingest.number_columns import Numbers
from dayclose.ingest.patterns import Complaint, among, matches, trimmed

SPREADSHEET_ID = r"\d([.,]\d+)?[Ee]\+\d+"
NO_RESULT = "#NO RESULT"
# What programs and spreadsheets write for a missing value, and what a code could also be.
MISSING = ("nan", "NaN", "NaT", "<NA>", "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", NO_RESULT)
# As RMS writes it.
NO_PARENT = ("-1", "-1.0")
NOT_CURRENCIES = ("NAN", "NAT", "NIL", "NUL")


@dataclass(frozen=True)
class Field:
    """A value to read from each row: its name in SQL and in messages, where it comes from, and what it is to be."""

    name: str
    label: str
    source: str
    source_type: str
    column: Column

    @property
    def raw(self) -> str:
        return stored_types.as_text(self.source, self.source_type)


class Spelling:
    """How one file writes its values. Until it is surveyed, only the plain forms are taken."""

    def __init__(self, file: InputFile, layout: Layout) -> None:
        self.context, self.has_own_types = file.context, file.has_own_types
        self.dates = Dates(file.context, takes_iso=file.has_own_types)
        self.numbers = Numbers(file.context, expects_comma=layout.delimiter == ";")

    def is_spelled(self, field: Field) -> bool:
        """Whether it is a date or a number that must be read from text."""
        return field.column.type != "varchar" and not self._converted(field)

    def _converted(self, field: Field) -> str | None:
        return stored_types.converted(field.source, field.source_type, field.column.type, self.context.zone)

    def survey(self, db: DuckDb, fields: list[Field], rows: str) -> None:
        def all_values(*kinds: str) -> str:
            raws = [field.raw for field in fields if field.column.type.startswith(kinds) and self.is_spelled(field)]
            return f"(select distinct unnest([{', '.join(raws)}]) as raw from {rows})" if raws else "(select '' as raw)"

        self.dates.survey(db, all_values("date", "timestamp"))
        self.numbers.expects_comma |= self.dates.has_points and not self.has_own_types
        self.numbers.survey(db, all_values("decimal"))

    def typed(self, field: Field) -> str:
        if field.column.type == "decimal(28,8)" and self.is_spelled(field):  # Wide decimals are slow to parse.
            narrow = self.value(field.raw, replace(field.column, type="decimal(18,8)"))
            return f"coalesce({narrow}::decimal(28,8), {self.value(field.raw, field.column)})"
        return self._converted(field) or self.value(field.raw, field.column)

    def is_empty(self, raw: str) -> str:
        return among(trimmed(raw), self.context.empty_texts)

    def value(self, raw: str, column: Column) -> str:
        if column.type == "date":
            return self.dates.value(raw)
        if column.type == "timestamp":
            return self.dates.moment(raw)
        if column.type != "varchar":
            return self.numbers.value(raw, column)
        kept = trimmed(raw, self.context.trim)
        if column.codes or is_currency(column):
            kept = f"upper({trimmed(raw)})"
        none = [*self.context.empty_texts, *NO_PARENT * is_item_above(column)]
        wrong = [complaint.condition for complaint in self._text_complaints(raw, column)]
        is_none = among(trimmed(raw), none)
        return f"case when {' or '.join([is_none, *wrong])} then null else {kept} end"

    def is_unreadable(self, field: Field) -> str:
        no_parent = f" and not {among(trimmed(field.raw), NO_PARENT)}" * is_item_above(field.column)
        return f"{field.name} is null and {field.source} is not null and not {self.is_empty(field.raw)}{no_parent}"

    def complaints(self, raw: str, column: Column) -> list[Complaint]:
        """What may be wrong with a value that `value` could not read. The first that holds is given."""
        if column.type in ("date", "timestamp"):
            found = self.dates.complaints(raw)
        elif column.type != "varchar":
            found = self.numbers.complaints(raw, column)
        else:
            found = self._text_complaints(raw, column)
        words = f"looks like a missing value. If it is one, list it in {self.context.name}: #NULLTEXT#nan,NULL#"
        is_id = column.type == "varchar" and not (column.codes or is_currency(column))
        missing = Complaint(among(trimmed(raw), MISSING), words + ". If not, give #NULLTEXT##" * is_id, is_id)
        unsaved = "is a formula whose result is not stored. Open the workbook in a spreadsheet, and save it"
        return [Complaint(f"{raw} = {text(NO_RESULT)}", unsaved), missing, *found]

    def _text_complaints(self, raw: str, column: Column) -> list[Complaint]:
        code, is_strict = f"upper({trimmed(raw)})", not self.context.is_lenient
        if column.codes:
            return [Complaint(f"not {among(code, column.codes)}", f"is not one of {', '.join(column.codes)}")]
        if is_currency(column):
            wrong = f"not {matches(code, '[A-Z]{3}')}" + f" or {among(code, NOT_CURRENCIES)}" * is_strict
            return [Complaint(wrong, "is not a currency code of three letters")]
        if column.name.endswith(("_desc", "_name")):
            return []
        retyped = f"('+' in {raw} and {matches(trimmed(raw), SPREADSHEET_ID)})"
        found = [Complaint(retyped, "is an id that a spreadsheet has turned into a number. Export the column as text")]
        if is_strict and self.context.null_texts is None:
            found.append(Complaint(among(trimmed(raw), MISSING), "is no id"))
        return found


def is_currency(column: Column) -> bool:
    return column.name.endswith(("curr_code", "curcy_cd"))


def is_item_above(column: Column) -> bool:
    return column.name in ("item_parent", "item_grandparent")
