"""How dates are spelled. A file has few distinct dates, so each is read once, here."""

import re
from collections.abc import Iterable
from datetime import date, timedelta

MONTHS = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"
ZONE = r"(?:Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)"
TIME = rf"(?:[ T;,]+(?:[01]?\d|2[0-3])[:.][0-5]\d(?:[:.][0-5]\d(?:[.,]\d+)?)? ?(?:[AP]M)? ?{ZONE}?)?"
# A spreadsheet counts days from here, and gives the time as a fraction.
SERIAL, SERIAL_EPOCH = r"(\d{5})(?:[.,]\d*)?", date(1899, 12, 30)
YEAR, MONTH, DAY, NAME = r"(?P<y>\d{4})", r"(?P<m>\d\d?)", r"(?P<d>\d\d?)", r"(?P<m>[A-Z]{3,9})\.?"
SPELLINGS = [
    ("plain", rf"{YEAR}(?P<m>\d\d)(?P<d>\d\d)(?:T?(?:[01]\d|2[0-3])[0-5]\d[0-5]\d)?"),
    ("plain", rf"{YEAR}[-/.]{MONTH}[-/.]{DAY}"),
    ("plain", rf"{YEAR}[-/. ]{NAME}[-/. ]{DAY}"),
    ("plain", rf"{DAY}[-/. ]*{NAME}[-/., ]*{YEAR}"),
    ("plain", rf"{NAME}[-/ ]{DAY}[-/, ]+{YEAR}"),
    ("day first", rf"{DAY}[-/.]{MONTH}[-/.]{YEAR}"),
    ("month first", rf"{MONTH}[-/.]{DAY}[-/.]{YEAR}"),
]


def match(pattern: str, value: str) -> date | None:
    if pattern == SERIAL:
        return SERIAL_EPOCH + timedelta(int(serial[1])) if (serial := re.fullmatch(SERIAL, value, re.ASCII)) else None
    if not (found := re.fullmatch(pattern + TIME, value.strip().upper(), re.ASCII)):
        return None
    year, month = int(found["y"]), found["m"]
    if len(found["y"]) == 2:
        year += 2000 if year < 50 else 1900
    named = (n for n, name in enumerate(MONTHS.split(), 1) if name.startswith(month))
    number = int(month) if month.isdigit() else next(named, 0)
    try:
        return date(year, number, int(found["d"])) if year >= 1900 else None
    except ValueError:
        return None


def readings(value: str) -> dict[str, date]:
    return {order: day for order, pattern in SPELLINGS if (day := match(pattern, value))}


def parse_date(value: str) -> date | None:
    """The date, if the value has exactly one reading."""
    found = set(readings(value).values())
    return found.pop() if len(found) == 1 else None


def format_pattern(date_format: str) -> str | None:
    """A pattern for a format in Oracle's letters, such as DD-MON-YY. A time after the date is ignored."""
    if date_format.upper() == "EXCEL":
        return SERIAL
    letters = re.sub(r'"?[T; ]*"?HH.*', "", date_format.upper())
    width = "" if letters.isalpha() else "?"
    parts = {"YYYY": YEAR, "RRRR": YEAR, "YY": r"(?P<y>\d\d)", "RR": r"(?P<y>\d\d)", "MONTH": NAME, "MON": NAME}
    parts |= {"MM": rf"(?P<m>\d\d{width})", "DD": rf"(?P<d>\d\d{width})"}
    tokens = re.findall("|".join(parts) + "|.", letters)
    pattern = "".join(parts.get(token, re.escape(token)) for token in tokens)
    if any(pattern.count(f"<{part}>") != 1 for part in "ymd") or any(t.isalpha() and t not in parts for t in tokens):
        return None
    return pattern + (r"(?:\d{4,6})?" if "HH" in date_format.upper() else "")


def read_all(values: Iterable[str], pattern: str | None) -> tuple[dict[str, date], set[str]]:
    """The date of each value that has one, and the values that have two.

    A value such as 26/01/2024 settles the order for the whole file, unless another contradicts it.
    """
    if pattern:
        return {value: day for value in values if (day := match(pattern, value))}, set()
    found = {value: readings(value) for value in values}
    orders = {order for options in found.values() if len(options) == 1 for order in options} - {"plain"}
    dates, ambiguous = {}, set()
    for value, options in found.items():
        if len(set(options.values())) == 1:
            dates[value] = next(iter(options.values()))
        elif options and len(orders) == 1:
            dates[value] = options[next(iter(orders))]
        elif options:
            ambiguous.add(value)
    return dates, ambiguous
