"""The packages of one night as one set of files: what each file is, and whether the night has been seen before."""

import fnmatch
import hashlib
import re
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from dayclose.errors import Refusal
from dayclose.files.package import PARAMETERS, Entry, Package, squeezed
from dayclose.project import Project, Table
from dayclose.settings import Settings


@dataclass
class Arrival:
    """A data file or a context file, under its proper name."""

    entry: Entry
    table: Table
    whole_name: str
    part: str
    is_context: bool
    path: Path = field(default_factory=Path)
    digest: str = ""
    context: str = ""

    @property
    def name(self) -> str:
        return self.whole_name.replace(".", f"_{self.part}.") if self.part else self.whole_name

    def replaces(self, other: "Arrival") -> bool:
        same_file = (self.whole_name, self.is_context) == (other.whole_name, other.is_context)
        return same_file and self.part in ("", other.part)


def identify(entry: Entry, project: Project) -> Arrival | None:
    found = re.fullmatch(r"(.*?)(?:[ _-]+(\d+))? *\. *(csv|dat) *(\.ctx)? *", entry.name, re.I)
    for table in project.tables if found else []:
        for file_name in (table.csv, table.dat):
            if found and file_name and squeezed(file_name) == squeezed(found[1] + found[3]):
                return Arrival(entry, table, file_name, found[2] or "", bool(found[4]))
    return None


def fingerprint(arrivals: list[Arrival], extra: str) -> str:
    lines = sorted(f"{arrival.whole_name} {arrival.is_context} {arrival.digest}" for arrival in arrivals)
    return hashlib.sha256("\n".join([*lines, extra]).encode(errors="replace")).hexdigest()


class Delivery:
    def __init__(self, packages: list[Package], project: Project, settings: Settings, folder: Path) -> None:
        self.arrivals: list[Arrival] = []
        self.unknown: list[str] = []
        currencies: set[str] = set()
        for package in packages:
            arrivals = []
            for entry in package.entries:
                ignored = any(fnmatch.fnmatch(entry.name.lower(), name.lower()) for name in settings.ignored_files)
                if ignored or squeezed(entry.name) == squeezed(PARAMETERS):
                    continue
                if arrival := identify(entry, project):
                    arrivals.append(arrival)
                else:
                    self.unknown.append(entry.name)
            currency = {package.parameters.get("PRIMECURRENCYCODE", "").upper()} - {""}
            if package.is_reprocess:
                self.arrivals = [old for old in self.arrivals if not any(new.replaces(old) for new in arrivals)]
            currencies = currency if package.is_reprocess and currency else currencies | currency
            self.arrivals += arrivals
        self.currencies = sorted(currencies)

        for number, arrival in enumerate(self.arrivals):
            arrival.path = folder / f"{number}.txt"
            arrival.context = arrival.entry.small_text() if arrival.is_context else ""
            arrival.digest = arrival.entry.unpack(arrival.path)
        self.digest = fingerprint(self.arrivals, " ".join(sorted(self.unknown) + self.currencies))

    def digest_of(self, package: Package) -> str:
        """What this package alone gives the night, so that it is known when it comes again by itself."""
        own = [arrival for arrival in self.arrivals if arrival.entry.package is package]
        return fingerprint(own, package.parameters.get("PRIMECURRENCYCODE", "").upper())


def by_night(packages: list[Package], given: date | None) -> dict[date | None, list[Package]]:
    """Group packages by business date, oldest first. A package with no date joins the only date that there is."""
    dates = {package.business_dt for package in packages} - {None}
    for package in packages:
        if given and package.business_dt not in (None, given):
            raise Refusal(f"{package.name} has VDATE {package.business_dt}, but --date says {given}. They must agree.")
        if not package.business_dt and not given and len(dates) != 1 and not (package.is_reprocess and not dates):
            raise Refusal(f"{package.name} has no business date. Add {PARAMETERS} with VDATE|20240126, or give --date.")
    nights: dict[date | None, list[Package]] = {}
    for package in sorted(packages, key=lambda package: (package.business_dt or date.max, package.is_reprocess)):
        nights.setdefault(package.business_dt or given or next(iter(dates), None), []).append(package)
    return {day: sorted(group, key=lambda package: package.is_reprocess) for day, group in nights.items()}
