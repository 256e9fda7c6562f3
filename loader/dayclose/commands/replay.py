"""`dayclose replay`: the warehouse again from an archive, with corrected packages put in."""

import shutil
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

from dayclose.batch.archive import Archive, Entry
from dayclose.batch.pipeline import Pipeline
from dayclose.batch.state import State
from dayclose.core import console, disk
from dayclose.core.errors import Refusal
from dayclose.core.home import Home
from dayclose.core.settings import Settings
from dayclose.ingest.delivery import by_night
from dayclose.ingest.package import Package
from dayclose.warehouse.duckdb import copying
from dayclose.warehouse.engines import engine_of

Step = tuple[Entry, list[Package]]


def in_place(state: State, pipeline: Pipeline, start: date | None, paths: list[Path], force: bool) -> None:
    """Build the warehouse in a scratch home, then swap it in."""
    home, archive = state.home, state.archive
    home.require_duckdb("A replay in place", "Replay into a new home and catalog, with --archive.")
    if not archive.head:
        raise Refusal(f"{home.archive} holds no night to replay.")
    steps = plan(archive, home.settings, start, paths, force)
    pipeline.journal.enter("building", business_date=str(steps[-1][0].business_dt), title="The replay")
    scratch = home.scratch(disk.empty_folder(home.root / "replay"))
    scratch.logs, scratch.dbt_target = home.logs, home.dbt_target
    try:
        with scratch.lock(), Pipeline(rebuilt := State(engine_of(scratch)), pipeline.project) as again:
            run_steps(rebuilt, again, archive, steps)
        copying.discard(home.working)
        for entry in rebuilt.archive.history():
            archive.add(rebuilt.archive.folder(entry.batch_id), entry.batch_id)
        home.undo.mkdir(exist_ok=True)
        for path in scratch.undo.iterdir():
            disk.move(path, home.undo / path.name)
        disk.move(scratch.published, home.published)
        state.reload()
        disk.move(scratch.working, home.working)
        pipeline.stager.reset()
    except Refusal as refusal:
        raise Refusal(f"{refusal}\nThe replay stopped, and the warehouse is as it was.") from refusal
    finally:
        disk.remove(scratch.root)
    console.say(f"Replayed {len(steps)} batches. The warehouse is at {state.published.business_dt}.")
    pipeline.publisher.announce("published")


def from_home(state: State, pipeline: Pipeline, old: Path, start: date | None, paths: list[Path], force: bool) -> None:
    """Fill this home from another's archive. It goes on from the batch that it had reached."""
    source = Archive(Home(old.parent if (old / "index.json").exists() else old))
    if not source.head or source.root == state.archive.root:
        raise Refusal(f"{old} is not another home with an archive.")
    state.require_warehouse(may_be_empty=True)
    steps, done = plan(source, state.home.settings, start, paths, force), state.archive.history()
    if len(done) > len(steps) or not all(is_same(own, step) for own, (step, _) in zip(done, steps, strict=False)):
        raise Refusal(f"{state.home.root} holds other nights than that archive. Give a new home.")
    if (source.root / "extract").exists():
        shutil.copytree(source.root / "extract", state.archive.root / "extract", dirs_exist_ok=True)
    run_steps(state, pipeline, source, steps[len(done) :])
    console.say(f"Replayed {len(steps) - len(done)} batches. The warehouse is at {state.published.business_dt}.")


def is_same(done: Entry, step: Entry) -> bool:
    """A corrected step has no digest yet, so it goes by its packages' names."""
    facts = ("kind", "business_dt", "decisions", "placeholders", "history", "digest" if step.digest else "packages")
    return all(getattr(done, fact) == getattr(step, fact) for fact in facts)


def run_steps(state: State, pipeline: Pipeline, source: Archive, steps: list[Step]) -> None:
    state.archive.highest = max(state.archive.highest, source.highest)  # Run ids only grow.
    for number, (entry, packages) in enumerate(steps, 1):
        entry = replace(entry, rebuild=[], full_exports=entry.full_exports or number == len(steps))
        if entry.kind == "history":
            pipeline.run_history(entry, pipeline.read_history(entry, packages))
        elif entry.kind == "night":
            pipeline.run_night(entry, packages, source.folder(entry.batch_id))
        else:
            pipeline.run_without_files(entry)


def plan(archive: Archive, settings: Settings, start: date | None, paths: list[Path], force: bool) -> list[Step]:
    history = archive.history()
    packages = [Package(path) for path in paths]
    undated = all(not package.business_dt for package in packages)
    corrected = {day: group for day, group in by_night(packages, start if undated else None).items() if day}
    first_changed, last = min(corrected, default=start or date.min), history[-1].business_dt
    for day in [*corrected, *filter(None, [start])]:
        if not (start or day) <= day <= last:
            raise Refusal(f"{day} is outside the replay, which goes from {start or 'the start'} to {last}.")
    if len(corrected) < bool(packages):
        raise Refusal("The packages have no business date. Give it as --from.")

    steps: list[Step] = []
    for entry in history:
        day = entry.business_dt
        archived = entry.packages_in(archive.folder(entry.batch_id))
        # A package for a date that was skipped goes in before the skip.
        for missed in [missed for missed in corrected if missed < day or (missed == day and entry.kind == "skip")]:
            if steps and (missed - steps[-1][0].business_dt).days > 1:
                steps.append((Entry("skip", missed - timedelta(days=1), settings=entry.settings), []))
            names = [package.name for package in corrected[missed]]
            steps.append((Entry("night", missed, names, forced=force, settings=entry.settings), corrected.pop(missed)))
        if entry.kind == "night" and day in corrected:
            group = corrected.pop(day)
            archived = archived + group if group[0].is_reprocess else group
            watermarks = entry.watermarks if any(package.extract_id for package in archived) else []
            entry = replace(entry, digest="", packages=[package.name for package in archived])
            entry = replace(entry, watermarks=watermarks, forced=force, settings=settings)
        if not (entry.kind == "skip" and steps and steps[-1][0].business_dt == day):
            steps.append((replace(entry, forced=entry.forced or (force and day >= first_changed)), archived))
    return steps
