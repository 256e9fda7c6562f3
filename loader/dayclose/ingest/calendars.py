"""The fiscal periods of `[calendar]` in dayclose.toml."""

from datetime import date, timedelta
from itertools import accumulate
from typing import Any

from dayclose.core.settings import WEEKDAYS, Calendar

WEEKS = {"4-5-4": [4, 5, 4] * 4, "4-4-5": [4, 4, 5] * 4, "5-4-4": [5, 4, 4] * 4, "13x4": [4] * 13}


def year_start(calendar: Calendar, year: int) -> date:
    """A year is named for the one in which it would start if weeks did not matter."""
    day = date.fromisoformat(f"{year}-{calendar.year_starts}")
    if calendar.periods == "months":
        return day
    ahead = (WEEKDAYS.index(calendar.week_ends) + 1 - day.weekday()) % 7
    return day + timedelta(days=ahead if ahead <= 3 else ahead - 7)


def periods(calendar: Calendar, year: int) -> list[dict[str, Any]]:
    """Rows of CALENDAR. A 53rd week goes to the last period, and a 13th period to the last quarter."""
    first, following = year_start(calendar, year), year_start(calendar, year + 1)
    if calendar.periods == "months":
        starts = [date(year + month // 12, month % 12 + 1, 1) for month in range(first.month - 1, first.month + 11)]
    else:
        starts = [first + timedelta(weeks=weeks) for weeks in [0, *accumulate(WEEKS[calendar.periods][:-1])]]
    type = f"MONTH_{calendar.week_ends[:3].upper()}" if calendar.periods == "months" else calendar.periods
    return [
        {
            "mcal_year": year,
            "mcal_qtr": min(number // 3 + 1, 4),
            "mcal_period": number + 1,
            "mcal_period_st_dt": start,
            "mcal_period_end_dt": end - timedelta(days=1),
            "mcal_period_type": type,
        }
        for number, (start, end) in enumerate(zip(starts, [*starts[1:], following], strict=True))
    ]


def covering(calendar: Calendar, first: date, last: date) -> list[dict[str, Any]]:
    """From the year before the first day's to the year after the last day's."""

    def year_of(day: date) -> int:
        return next(year for year in range(day.year + 1, day.year - 3, -1) if year_start(calendar, year) <= day)

    return [period for year in range(year_of(first) - 1, year_of(last) + 2) for period in periods(calendar, year)]
