"""Puts corrected packages into a log's entries, for a replay. Each package is used, or refused."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

from dayclose.batch.archive import Archive
from dayclose.batch.entry import Entry
from dayclose.batch.night import HISTORY_REMEDY
from dayclose.core.errors import Refusal
from dayclose.core.project import Project
from dayclose.core.settings import Settings
from dayclose.ingest.delivery import by_night, files_for
from dayclose.ingest.mapping import mappings
from dayclose.ingest.package import Package


@dataclass
class Step:
    entry: Entry
    # The packages that take the place of the archived ones, or come after them if they are RI_REPROCESS_DATA.
    corrected: list[Package] = field(default_factory=list)

    def packages(self, archive: Archive) -> list[Package]:
        is_replaced = not self.entry.batch_id or (self.corrected and not self.corrected[0].is_reprocess)
        return ([] if is_replaced else archive.packages(self.entry)) + self.corrected


def by_date(entries: list[Entry], packages: list[Package], start: date | None) -> dict[date, list[Package]]:
    """A package corrects a night, fills a skipped date, or comes before a first night."""
    histories = {name for entry in entries if entry.kind == "history" for name in entry.packages}
    for package in packages:
        if package.is_history or (package.name in histories and not package.business_dt):
            raise Refusal(f"{package.name} is history. {HISTORY_REMEDY}")
    is_undated = not any(package.business_dt for package in packages)
    if packages and is_undated and not start:
        raise Refusal(f"The packages have no business date. Give it as --from. {HISTORY_REMEDY}")
    if len({package.business_dt for package in packages} - {None}) > 1:
        for package in (package for package in packages if not package.business_dt):
            raise Refusal(f"{package.name} has no VDATE, and the others are of several nights. Replay it by itself.")
    corrected = {day: group for day, group in by_night(packages, start if is_undated else None).items() if day}
    last = entries[-1].business_dt
    for day in [*corrected, *filter(None, [start])]:
        if not (start or day) <= day <= last:
            raise Refusal(f"{day} is outside the replay, which goes from {start or 'the start'} to {last}.")
    for day, group in corrected.items():
        reaching = next(entry for entry in entries if entry.business_dt >= day)
        if reaching.kind == "history" or (is_undated and reaching.kind == "night" and reaching.business_dt > day):
            raise Refusal(f"{group[0].name} is for {day}, which no night loaded. {HISTORY_REMEDY}")
    return corrected


def lacking(archived: list[Package], corrected: list[Package], project: Project, settings: Settings) -> list[str]:
    """The files that a night had and its correction has not. A whole file stands for its parts, and CSV for DAT."""
    old, new = (
        [
            replace(file, name=file.whole_name) if file.mapping else file
            for member in (member for package in packages for member in package.members)
            for file in files_for(member, project, settings, mappings(settings, project))
        ]
        for packages in (archived, corrected)
    )
    missing = Counter((file.name, file.is_context) for file in old) - Counter((f.name, f.is_context) for f in new)
    names = set()
    for file in (file for file in old if (file.name, file.is_context) in missing):
        others = [f for f in new if (f.table.interface, f.is_context) == (file.table.interface, file.is_context)]
        if not any(
            f.is_dat != file.is_dat or (f.table == file.table and bool(f.part) != bool(file.part)) for f in others
        ):
            names.add(file.name + ".ctx" * file.is_context)
    return sorted(names)


def plan(
    archive: Archive,
    settings: Settings,
    project: Project,
    packages: list[Package] | None = None,
    start: date | None = None,
    force: bool = False,
) -> list[Step]:
    history = archive.history()
    if not (entries := [entry for entry in history if entry.kind != "undo"]):
        raise Refusal(f"{archive.root} holds no night to replay.")
    corrected = by_date(entries, packages or [], start)
    first_changed = min(corrected, default=start or date.min)
    steps: list[Step] = []
    last_undoable = max(entry.batch_id for entry in entries if entry.kind != "amendment")
    for entry in history:
        if entry.kind == "undo":
            if entry.batch_id > last_undoable:  # It stays, so that a second undo is still refused.
                steps.append(Step(replace(entry, business_dt=steps[-1].entry.business_dt, undone="")))
            continue
        day = entry.business_dt
        # A package for a date that was skipped goes in before the skip.
        for missed in [missed for missed in corrected if missed < day or (missed == day and entry.kind == "skip")]:
            if steps and (missed - steps[-1].entry.business_dt).days > 1:
                steps.append(Step(Entry("skip", missed - timedelta(days=1), settings=entry.settings)))
            steps.append(Step(Entry("night", missed, forced=force, settings=entry.settings), corrected.pop(missed)))
        if entry.kind == "night" and day in corrected:
            group, archived = corrected.pop(day), []
            with suppress(Refusal):  # A correction may be for packages that are lost.
                archived = archive.packages(entry)
            if not (force or group[0].is_reprocess) and (names := lacking(archived, group, project, settings)):
                raise Refusal(
                    f"{day} had {', '.join(names)}, which its correction lacks. Add what is lacking, or name the "
                    "package RI_REPROCESS_DATA.zip to replace only its own files. To drop them, run with --force."
                )
            is_extract = group[0].is_reprocess or any(package.extract_id for package in group)
            entry = replace(entry, watermarks=entry.watermarks * is_extract, is_lenient=False)
            steps.append(Step(replace(entry, forced=force, settings=settings), group))
        elif not (entry.kind == "skip" and steps and steps[-1].entry.business_dt == day):
            steps.append(Step(replace(entry, forced=entry.forced or (force and day >= first_changed))))
    return steps
