"""SQL for values that come with a type of their own: from Parquet, or from an expression."""

import re

from dayclose.core.sql import text

WHOLE = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER")
ZONED = "TIMESTAMP WITH TIME ZONE"


def as_text(value: str, type: str) -> str:
    """As a file would spell it. A whole number has no point, unless it is too large to have kept its digits."""
    if type == "VARCHAR":
        return value
    spelled = f"{value}::varchar"
    if type in ("FLOAT", "DOUBLE"):
        exact = f"abs({value}) <= {2**24 if type == 'FLOAT' else 2**53}"
        whole = f"if({exact}, try_cast({value} as bigint)::varchar, printf('%e', {value}))"
        spelled = f"if({value} = trunc({value}) and isfinite({value}), {whole}, {spelled})"
    elif type.startswith("DECIMAL") and not type.endswith(",0)"):
        spelled = rf"regexp_replace({spelled}, '\.?0*$', '')"
    elif type == ZONED:
        spelled = f"strftime(timezone('UTC', {value}), '%Y-%m-%d %H:%M:%SZ')"
    elif type == "BOOLEAN":
        spelled = f"case {value} when true then 'Y' when false then 'N' end"
    return f"({spelled})"


def converted(value: str, type: str, wanted: str, zone: str | None) -> str | None:
    """The value as the wanted type, or None if it must be read from its text."""
    if wanted in ("date", "timestamp") and type.startswith(("DATE", "TIMESTAMP")) and (type != ZONED or zone):
        moment = f"timezone({text(zone)}, {value})" if type == ZONED else value
        return f"case when isfinite({value}) and year({moment}) between 1900 and 9999 then {moment}::{wanted} end"
    if not wanted.startswith("decimal"):
        return None
    if WHOLE.fullmatch(type) or type.startswith("DECIMAL"):
        return f"try_cast({value} as {wanted})"
    # 1.00005 is a little less as a float, and still rounds up as its text would.
    by_text = f"try_cast({value}::varchar as {wanted})"
    if type == "DOUBLE" and wanted == "decimal(18,4)":
        is_clear = f"abs({value}) < 1e9 and abs({value} * 1e4 - round({value} * 1e4)) < 0.4"
        return f"case when {is_clear} then {value}::{wanted} else {by_text} end"
    return by_text if type in ("FLOAT", "DOUBLE") else None
