"""The pieces of SQL that the rules for values share."""

from collections.abc import Iterable
from typing import NamedTuple

from dayclose.core.sql import text

BLANKS = text(" \t\u00a0")


class Complaint(NamedTuple):
    condition: str
    words: str
    # Then the file's other values are in doubt too, so no reject limit covers it.
    has_two_readings: bool = False


def matches(value: str, pattern: str) -> str:
    return f"regexp_full_match({value}, {text(pattern)})"


def among(value: str, texts: Iterable[str]) -> str:
    return f"({value} in ({', '.join(map(text, texts)) or 'null'}))"


def trimmed(raw: str, function: str = "trim") -> str:
    """The form that names its characters is slow, so it is kept for values with a tab."""
    if not function:
        return raw
    return f"case when chr(9) in {raw} then {function}({raw}, {BLANKS}) else {function}({raw}) end"
