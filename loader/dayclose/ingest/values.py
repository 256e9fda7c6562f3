"""SQL that turns a file's text into typed values, strictly: what is not plainly a value becomes null."""

from dataclasses import dataclass

from dayclose.core.interfaces import Column
from dayclose.core.sql import DuckDb
from dayclose.ingest.context import Context
from dayclose.ingest.date_columns import Dates
from dayclose.ingest.layout import Layout
from dayclose.ingest.number_columns import Numbers
from dayclose.ingest.patterns import Complaint, among, matches, trimmed

SPREADSHEET_ID = r"\d([.,]\d+)?[Ee]\+\d+"
# What programs and spreadsheets write for a missing value, and what a code could also be.
MISSING = ("nan", "NaN", "NaT", "<NA>", "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!")
# As RMS writes it.
NO_PARENT = ("-1", "-1.0")
NOT_CURRENCIES = ("NAN", "NAT", "NIL", "NUL")


@dataclass
class Spelling:
    """How one file writes its values. Until it is surveyed, only the plain forms are taken."""

    context: Context
    dates: Dates
    numbers: Numbers

    @classmethod
    def plain(cls, context: Context, layout: Layout) -> "Spelling":
        return cls(context, Dates(context), Numbers(context, expects_comma=layout.delimiter == ";"))

    @classmethod
    def survey(cls, db: DuckDb, context: Context, layout: Layout, rows: str) -> "Spelling":
        def all_values(kind: str) -> str:
            columns = [f"c{n}" for n, column in layout.columns.items() if column.type.startswith(kind)]
            return f"(select distinct unnest([{', '.join(columns) or 'null::varchar'}]) as raw from {rows})"

        spelling = cls.plain(context, layout)
        spelling.dates.survey(db, all_values("date"))
        spelling.numbers.expects_comma |= spelling.dates.has_points
        spelling.numbers.survey(db, all_values("decimal"))
        return spelling

    def is_empty(self, raw: str) -> str:
        return among(trimmed(raw), self.context.empty_texts)

    def value(self, raw: str, column: Column) -> str:
        if column.type == "date":
            return self.dates.value(raw)
        if column.type != "varchar":
            return self.numbers.value(raw, column)
        kept = trimmed(raw, self.context.trim)
        if column.codes or is_currency(column):
            kept = f"upper({trimmed(raw)})"
        none = [*self.context.empty_texts, *NO_PARENT * is_item_above(column)]
        wrong = [complaint.condition for complaint in self._text_complaints(raw, column)]
        is_none = among(trimmed(raw), none)
        return f"case when {' or '.join([is_none, *wrong])} then null else {kept} end"

    def is_unreadable(self, raw: str, value: str, column: Column) -> str:
        no_parent = f" and not {among(trimmed(raw), NO_PARENT)}" * is_item_above(column)
        return f"{value} is null and not {self.is_empty(raw)}{no_parent}"

    def complaints(self, raw: str, column: Column) -> list[Complaint]:
        """What may be wrong with a value that `value` could not read. The first that holds is given."""
        if column.type == "date":
            found = self.dates.complaints(raw)
        elif column.type != "varchar":
            found = self.numbers.complaints(raw, column)
        else:
            found = self._text_complaints(raw, column)
        words = f"looks like a missing value. If it is one, list it in {self.context.name}: #NULLTEXT#nan,NULL#"
        is_id = column.type == "varchar" and not (column.codes or is_currency(column))
        missing = Complaint(among(trimmed(raw), MISSING), words + ". If not, give #NULLTEXT##" * is_id, is_id)
        return [missing, *found]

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
