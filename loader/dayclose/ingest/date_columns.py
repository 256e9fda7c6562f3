"""SQL that reads a file's dates. Each distinct day is parsed once, in dates.py, and looked up."""

import re
from dataclasses import dataclass, field
from datetime import date

from dayclose.core.sql import DuckDb, text
from dayclose.ingest import dates
from dayclose.ingest.context import Context
from dayclose.ingest.patterns import Complaint, among, matches

# Over 500 years of days: a column with more different values than this is not dates.
MAX_DATES = 200_000
COMPACT_TIME = rf"^(\d{{8}})T?([01]\d|2[0-3])[0-5]\d([0-5]\d)?{dates.ZONE}?$"
UTC = r".*(Z|UTC|GMT|[+-]00(:?00)?)"
CLOCK = r"^[ T;,]*(\d\d?)[:.]?(\d\d)[\d:.,]* ?([AP]M)? ?(?:([+-])(\d\d):?(\d\d)?)?"


def day_part(raw: str) -> str:
    """Without its time, a date has few enough distinct values to be looked up."""
    without_time = f"regexp_replace(trim({raw}), {text(dates.TIME + '$')}, '', 'i')"
    return f"regexp_replace({without_time}, {text(f'{COMPACT_TIME}|^{dates.SERIAL}$')}, '\\1\\4')"


def time_part(raw: str) -> str:
    return f"upper(substr(trim({raw}), length({day_part(raw)}) + 1))"


def has_zone(raw: str) -> str:
    return matches(time_part(raw), f".*{dates.ZONE}")


def local_time(day: str, raw: str, zone: str | None) -> str:
    """The day with its time to the minute: as it is written, or in `zone` by the offset that it names."""

    def part(group: int) -> str:
        return f"regexp_extract({time_part(raw)}, {text(CLOCK)}, {group})"

    def number(group: int) -> str:
        return f"coalesce(try_cast({part(group)} as integer), 0)"

    hour = f"case {part(3)} when '' then {number(1)} when 'AM' then {number(1)} % 12 else {number(1)} % 12 + 12 end"
    offset = f"if({part(4)} = '-', -1, 1) * ({number(5)} * 60 + {number(6)})"
    moment = f"{day} + to_minutes(({hour}) * 60 + {number(2)} - {offset if zone else 0})"
    return f"timezone({text(zone)}, timezone('UTC', {moment}))" if zone else f"({moment})"


@dataclass
class Dates:
    context: Context
    # A sheet's date cells come in that form, whatever format its texts have.
    takes_iso: bool = False
    is_surveyed: bool = False
    days: dict[str, date] = field(default_factory=dict)
    ambiguous: set[str] = field(default_factory=set)
    has_zones: bool = False

    @property
    def has_points(self) -> bool:
        return any(re.match(r"\d\d?\.", spelled) for spelled in self.days)

    def survey(self, db: DuckDb, values: str) -> None:
        found = db.rows(f"""
            select {day_part("raw")}, bool_or(regexp_matches(raw, {text(f"(?i){dates.ZONE} *$")}) and {has_zone("raw")})
            from {values} where raw <> '' group by 1 limit {MAX_DATES}""")
        self.days, self.ambiguous = dates.read_all((day for day, _ in found), self.context.date_pattern)
        if self.takes_iso:
            self.days |= dates.read_all((day for day, _ in found if re.fullmatch(r"\d{4}-\d\d-\d\d", day)), None)[0]
        self.is_surveyed, self.has_zones = True, any(zoned for _, zoned in found)

    def value(self, raw: str) -> str:
        if not self.is_surveyed:
            if self.context.date_pattern:
                return "null::date"
            return f"""case when {raw} >= '19' and ' ' not in {raw} then case strlen({raw})
                when 8 then try_strptime({raw}, '%Y%m%d') when 10 then try_strptime({raw}, '%Y-%m-%d') end end::date"""
        return self._read(raw, self._day(raw), "date")

    def moment(self, raw: str) -> str:
        if not self.is_surveyed:
            return f"({self.value(raw)})::timestamp"
        return self._read(raw, local_time(self._day(raw), raw, None), "timestamp")

    def _day(self, raw: str) -> str:
        keys, days = (", ".join(map(text, part)) for part in (self.days, self.days.values()))
        return f"([{days}]::date[])[list_position([{keys}]::varchar[], {day_part(raw)})]"

    def _read(self, raw: str, as_written: str, type: str) -> str:
        if self.has_zones and self.context.zone:
            local = local_time(self._day(raw), raw, self.context.zone)
            return f"case when {has_zone(raw)} then {local}::{type} else {as_written} end"
        return f"case when not {self._needs_zone(raw)} then {as_written} end"

    def _needs_zone(self, raw: str) -> str:
        """Any other offset is taken for the sender's local time."""
        is_open = self.has_zones and not self.context.zone and not self.context.is_lenient
        return matches(time_part(raw), UTC) if is_open else "false"

    def complaints(self, raw: str) -> list[Complaint]:
        name = self.context.name
        if self.context.date_pattern:
            unread = [Complaint("true", f"does not fit #DATEFORMAT# in {name}")]
        else:
            serial = f"looks like a spreadsheet's serial date. If it is Excel's, say so in {name}: #DATEFORMAT#EXCEL#"
            unread = [
                Complaint(matches(f"trim({raw})", dates.SERIAL), serial, has_two_readings=True),
                Complaint("true", f"is not a date. Write 20240126, or give #DATEFORMAT# in {name}"),
            ]
        return [
            Complaint(
                among(day_part(raw), self.ambiguous),
                f"has two readings. Say which in {name}: #DATEFORMAT#DD/MM/YYYY# or #DATEFORMAT#MM/DD/YYYY#",
                has_two_readings=True,
            ),
            Complaint(
                self._needs_zone(raw),
                f"is in UTC, where the day may be another than the store's. Give the stores' zone in {name}, "
                "such as #TIMEZONE#America/New_York#, or #TIMEZONE#UTC# to take the date as it is written",
                has_two_readings=True,
            ),
            *unread,
        ]
