"""SQL that reads a file's numbers: their decimal mark, grouping, sign and currency sign."""

from dataclasses import dataclass, field

from dayclose.core.interfaces import Column
from dayclose.core.sql import DuckDb, text
from dayclose.ingest.context import Context
from dayclose.ingest.patterns import BLANKS, Complaint, matches, trimmed

SPACES = " '\u2019\u00a0\u202f"
CURRENCY_SIGN = r"[A-Z]{0,2}\p{Sc}"
# In this order, each pattern and what takes its place.
CURRENCY_SIGNS = [
    (rf"^([-+(]?)\pZ*{CURRENCY_SIGN}\pZ*-$", "0"),
    (rf"^([-+(]?)\pZ*{CURRENCY_SIGN}\pZ*(.)", r"\1\2"),
    (rf"([\d)])\pZ*{CURRENCY_SIGN}([-)]?)$", r"\1\2"),
]
# Accountants write (5) and 5- for -5.
NEGATIVES = (r"^(?:\((.*)\)|(.*\d)-)$", r"-\1\2")


def number_pattern(decimal: str) -> str:
    group = "," if decimal == "." else r"\."
    grouped = rf"[1-9]\d{{0,2}}(({group}\d{{3}})+|([{SPACES}]\d{{3}})+)|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    return rf"[+-]?({grouped}|\d*)([{decimal}]\d*)?([eE][+-]?\d+)?"


def bare(raw: str, *, has_currency_sign: bool) -> str:
    """The digits and their sign. An apostrophe in front keeps a spreadsheet from taking -5 for a formula."""
    value = f"replace(ltrim(trim({raw}, {BLANKS}), chr(39)), chr(8722), '-')"
    for pattern, replacement in [*CURRENCY_SIGNS * has_currency_sign, NEGATIVES]:
        value = f"regexp_replace({value}, {text(pattern)}, {text(replacement)})"
    return value


@dataclass
class Numbers:
    context: Context
    # Its separator or its dates are those of a country that writes a decimal comma.
    expects_comma: bool
    is_surveyed: bool = False
    decimal: str = "."
    # The marks that may be decimal or may group, in a value such as 1,234.
    doubtful_marks: str = ""
    currency_signs: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.decimal = self.context.decimal or "."
        self.doubtful_marks = "." * self._doubts_points

    @property
    def _doubts_points(self) -> bool:
        return self.expects_comma and not self.context.decimal and not self.context.is_lenient

    def survey(self, db: DuckDb, values: str) -> None:
        point, comma = (matches("digits", number_pattern(mark)) for mark in ".,")
        sign = f"regexp_extract(raw, {text(CURRENCY_SIGN)})"
        [(points, commas, grouped, signs)] = db.rows(f"""
            select count(*) filter (point and not comma), count(*) filter (comma and not point),
                count(*) filter (point and not comma and ',' in raw),
                list(distinct sign order by sign) filter (sign <> '' and (point or comma))
            from (
                select raw, {sign} as sign,
                    if(sign = '', {bare("raw", has_currency_sign=False)}, {bare("raw", has_currency_sign=True)})
                        as digits,
                    {point} as point, {comma} as comma
                from {values}
            )""")
        self.is_surveyed, self.currency_signs = True, signs or []
        if self.context.decimal:
            return
        if commas > points:
            self.decimal, self.doubtful_marks = ",", ".," * bool(points)
        else:
            # 12.50 elsewhere does not prove that the comma in 1,234 groups digits; 1,234.50 does.
            self.doubtful_marks = "," * (not grouped or bool(commas)) + "." * (self._doubts_points and not points)

    def value(self, raw: str, column: Column) -> str:
        if column.type.startswith("decimal"):
            return self._number(raw, column, column.type)
        number = self._number(raw, column, "decimal(38,12)")
        return f"case when {number} = floor({number}) then try_cast({number} as {column.type}) end"

    def _number(self, raw: str, column: Column, type: str) -> str:
        # Most values need no pattern: they are plain but for the decimal mark. DuckDB's cast would take 1_000.
        tests = [f"'_' not in {raw}", *[f"'.' not in {raw}"] * (self.decimal == ",")]
        if self.decimal in self.doubtful_marks:
            tests.append(f"not ({text(self.decimal)} in {raw} and {self._has_two_readings(trimmed(raw))})")
        digits = raw if self.decimal == "." else f"replace({raw}, ',', '.')"
        quick = f"case when {' and '.join(tests)} then try_cast({digits} as {type}) end"
        if not self.is_surveyed:
            return quick
        value = self._bare(raw, column)
        grouping = text("[" + SPACES + ("," if self.decimal == "." else ".") + "]")
        digits = f"replace(regexp_replace({value}, {grouping}, '', 'g'), ',', '.')"
        readable = f"{matches(value, number_pattern(self.decimal))} and not {self._has_two_readings(value)}"
        return f"coalesce({quick}, case when {raw} <> '' and {readable} then try_cast({digits} as {type}) end)"

    def _bare(self, raw: str, column: Column) -> str:
        return bare(raw, has_currency_sign=column.is_amount and len(self.currency_signs) == 1)

    def _has_two_readings(self, value: str) -> str:
        marks = self.doubtful_marks
        return matches(value, rf"[+-]?[1-9]\d{{0,2}}[{marks}]\d{{3}}") if marks else "false"

    def complaints(self, raw: str, column: Column) -> list[Complaint]:
        if not column.type.startswith("decimal"):
            return [Complaint("true", "is not a whole number")]
        value, other = self._bare(raw, column), "," if self.decimal == "." else "."

        def is_number(decimal: str) -> str:
            return f"{matches(raw, '.*[0-9].*')} and {matches(value, number_pattern(decimal))}"

        return [
            Complaint(
                self._has_two_readings(value),
                f"has two readings. Say which in {self.context.name}: #DECIMALSEPARATOR#,# or #DECIMALSEPARATOR#.#",
                has_two_readings=True,
            ),
            Complaint(
                matches(raw, f".*{CURRENCY_SIGN}.*") if len(self.currency_signs) > 1 else "false",
                f"has one of several currency signs ({' '.join(self.currency_signs)}). Use DOC_CURR_CODE",
                has_two_readings=True,
            ),
            Complaint(is_number(self.decimal), f"is too large for {column.type.upper()}"),
            Complaint(
                is_number(other), f"has another decimal mark than the file's {self.decimal!r} (#DECIMALSEPARATOR#)"
            ),
            Complaint("true", "is not a number"),
        ]
