"""The packages of one night as one set of files: what each file is, and whether the night has been seen before."""

import fnmatch
import hashlib
import re
from datetime import date
from pathlib import Path

from dayclose.core.errors import Refusal
from dayclose.core.project import Project
from dayclose.core.settings import Settings
from dayclose.ingest.lines import InputFile
from dayclose.ingest.package import PARAMETERS, Package, base_name, squeezed


def identify(name: str, project: Project) -> InputFile | None:
    if found := re.fullmatch(r"(.*?)(?:[ _-]+(\d+))? *\. *(csv|dat)(?:\.gz)? *(\.ctx)? *", name, re.I):
        stem, part, extension, ctx = found.groups("")
        for table in project.tables:
            for whole in (table.csv, table.dat):
                if whole and squeezed(whole) == squeezed(stem + extension):
                    return InputFile(table, whole.replace(".", f"_{part}.") if part else whole, whole, part, bool(ctx))
    return None


def replaces(new: InputFile, old: InputFile) -> bool:
    return (new.whole_name, new.is_context) == (old.whole_name, old.is_context) and new.part in ("", old.part)


def fingerprint(files: list[InputFile], extra: str) -> str:
    lines = sorted(f"{file.whole_name} {file.is_context} {file.digest}" for file in files)
    return hashlib.sha256("\n".join([*lines, extra]).encode(errors="replace")).hexdigest()


class Delivery:
    """Unpacks the files into `folder`."""

    def __init__(self, packages: list[Package], project: Project, settings: Settings, folder: Path) -> None:
        self.packages = packages
        self.files: list[InputFile] = []
        self.unknown: list[str] = []
        named = [package.parameters.get("PRIMECURRENCYCODE", "").upper() for package in packages]
        currencies: set[str] = set()
        for number, package in enumerate(packages):
            files = []
            for member in package.members:
                name = base_name(member)
                ignored = any(fnmatch.fnmatch(name.lower(), pattern.lower()) for pattern in settings.ignored_files)
                if ignored or squeezed(name) == squeezed(PARAMETERS):
                    continue
                if file := identify(name, project):
                    if file.table.interface.lower() in project.switched_off:
                        continue
                    file.package, file.member = number, member
                    files.append(file)
                else:
                    self.unknown.append(name)
            if package.is_reprocess:
                self.files = [old for old in self.files if not any(replaces(new, old) for new in files)]
            if named[number]:
                currencies = {named[number]} | (set() if package.is_reprocess else currencies)
            self.files += files
        self.currencies = sorted(currencies)

        room = settings.max_unpacked_gb * 10**9
        for number, file in enumerate(self.files):
            file.path = folder / f"{number}.txt"
            file.text = packages[file.package].small_text(file.member) if file.is_context else ""
            file.digest = packages[file.package].unpack(file.member, file.path, room)
            room -= file.path.stat().st_size
        self.digest = fingerprint(self.files, " ".join(sorted(self.unknown) + self.currencies))
        # What each package alone gives the night, so that it is known when it comes again by itself.
        self.digests = [fingerprint([f for f in self.files if f.package == n], name) for n, name in enumerate(named)]


def by_night(packages: list[Package], given: date | None) -> dict[date | None, list[Package]]:
    """Group packages by business date, oldest first. A package with no date joins the only date that there is."""
    dates = {package.business_dt for package in packages} - {None}
    for package in packages:
        if given and package.business_dt not in (None, given):
            raise Refusal(f"{package.name} has VDATE {package.business_dt}, but --date says {given}. They must agree.")
        if not package.business_dt and not given and len(dates) != 1 and not (package.is_reprocess and not dates):
            raise Refusal(
                f"{package.name} has no business date. Add {PARAMETERS} with VDATE|20240126, or give --date. "
                "History, with many days in each file, goes to `dayclose backfill`."
            )
    nights: dict[date | None, list[Package]] = {}
    for package in sorted(packages, key=lambda package: (package.business_dt or date.max, package.is_reprocess)):
        nights.setdefault(package.business_dt or given or next(iter(dates), None), []).append(package)
    return {day: sorted(group, key=lambda package: package.is_reprocess) for day, group in nights.items()}
