"""run, extract, check, load, publish, backfill, intraday and export; demo, setup and init."""

from datetime import date
from functools import partial
from pathlib import Path
from typing import Any

import click

from dayclose.cli.options import INPUT, PATH, Day, Duration, dayclose, night_options, places
from dayclose.cli.session import one_batch, the_engine, the_project
from dayclose.core.console import say

COUNT = click.IntRange(1)


@dayclose.command()
@click.option("--inbox", metavar="PLACE", help="Take the packages from this folder or object-store URL.")
@click.option("--wait", type=Duration(), help="How long to wait for the inbox's next night, such as 4h.")
@click.option("--source", metavar="URL", help="Extract the night from this database.")
@click.option("--full", is_flag=True, help="Read every row of the source, and fix any drift.")
@click.option("--skip", multiple=True, metavar="TABLE", help="Leave this aggregate or export stale for the night.")
@click.option("--reason", help="Why it is skipped.")
@partial(night_options, required=False)
def run(
    packages: tuple[Path, ...],
    day: date | None,
    force: bool,
    inbox: str | None,
    wait: float | None,
    source: str | None,
    full: bool,
    skip: tuple[str, ...],
    reason: str | None,
) -> None:
    """Load, build and publish, night by night in date order."""
    if bool(packages or source) == bool(inbox) or (inbox and day) or (wait and not inbox) or (full and not source):
        raise click.UsageError(
            "Give PACKAGES, --source or both; or --inbox. --wait is for an inbox, --full for a source."
        )
    if bool(skip) != bool(reason):
        raise click.UsageError("--skip and --reason go together.")
    from dayclose.commands import inbox as inboxes
    from dayclose.commands import nights

    with one_batch() as (state, pipeline):
        pipeline.builder.skips = dict.fromkeys(skip, reason or "")
        if inbox:
            return inboxes.run(state, pipeline, inbox, wait or 0, force)
        if source:
            from dayclose.commands.extract import for_the_warehouse
            from dayclose.extract.packing import Extract

            extract = Extract(state.home, pipeline.project, source, full)
            if not (extracted := for_the_warehouse(extract, state.engine, pipeline.journal)):
                return None
            packages += (extracted,)
        return nights.run(state, pipeline, list(packages), day, force)


@dayclose.command()
@click.option("--source", metavar="URL", required=True, help="The database, such as postgresql://user@host/rms.")
@click.option("--full", is_flag=True, help="Read every row, and fix any drift.")
@click.option("--out", metavar="PLACE", help="Write it for another system, to this folder or object-store URL.")
@places
def extract(source: str, full: bool, out: str | None) -> None:
    """Write a package from the merchandising database."""
    from dayclose.batch.journal import Journal
    from dayclose.commands.extract import for_another_system, for_the_warehouse
    from dayclose.extract.packing import Extract

    engine = the_engine()
    with engine.home.lock():
        job, journal = Extract(engine.home, the_project(engine.home), source, full), Journal(engine.home)
        if out:
            say(f"Wrote {for_another_system(job, engine, journal, out)}.")
        elif path := for_the_warehouse(job, engine, journal):
            say(f"Wrote {path}. Next: `dayclose run` with it, which moves the watermarks.")


@dayclose.command()
@click.option("--from", "start", type=Day(), help="For history: leave out the days before this one.")
@click.option("--to", "end", type=Day(), help="For history: leave out the days after this one.")
@night_options
def check(packages: tuple[Path, ...], day: date | None, force: bool, start: date | None, end: date | None) -> None:
    """A dry run of a night or a history: what would load, be held, move or be refused."""
    from dayclose.batch.entry import Span
    from dayclose.commands import check

    check.check(engine := the_engine(), the_project(engine.home), list(packages), day, Span(start, end), force)


@dayclose.command()
@night_options
def load(packages: tuple[Path, ...], day: date | None, force: bool) -> None:
    """Validate one night's files and stage them for `dbt build`."""
    from dayclose.commands import nights

    with one_batch() as batch:
        nights.load(*batch, list(packages), day, force)


@dayclose.command()
@places
def publish() -> None:
    """Show readers the night that dbt has built, or new and changed models."""
    from dayclose.commands import nights

    with one_batch() as batch:
        nights.publish(*batch)


@dayclose.command()
@click.argument("packages", nargs=-1, required=True, type=INPUT)
@click.option("--from", "start", type=Day(), help="Leave out the days before this one.")
@click.option("--to", "end", type=Day(), help="Leave out the days after this one.")
@click.option("--backward", is_flag=True, help="Start from the newest day.")
@click.option("--batch-rows", type=COUNT, default=5_000_000, show_default=True, help="About how many make a batch.")
@click.option("--max-batches", type=COUNT, help="Stop after this many. The same command goes on.")
@click.option("--force", is_flag=True, help="Lift the guards for these batches. It is recorded.")
@places
def backfill(packages: tuple[Path, ...], start: date | None, end: date | None, backward: bool, **options: Any) -> None:
    """Load history, many days in each batch."""
    from dayclose.batch.entry import Span
    from dayclose.commands import backfill

    with one_batch() as batch:
        backfill.run(*batch, list(packages), Span(start, end, backward), **options)


@dayclose.command()
@click.argument("files", nargs=-1, required=True, type=INPUT)
@places
def intraday(files: tuple[Path, ...]) -> None:
    """Show small sales files in rpt.sales_live at once."""
    from dayclose.commands import intraday

    intraday.take(engine := the_engine(), the_project(engine.home), list(files))


@dayclose.command()
@click.argument("place")
@click.option("--format", type=click.Choice(["parquet", "csv"]), default="parquet", show_default=True)
@click.option("--since", type=click.IntRange(0), metavar="RUN_ID", help="Write what came after this run; 0 for all.")
@places
def export(place: str, format: str, since: int | None) -> None:
    """Write the export runs to PLACE, a folder or an object-store URL, with a manifest."""
    from dayclose.commands import export

    export.export(the_engine(), place, format, since)


@dayclose.command()
@click.argument("folder", type=PATH, default="demo")
@click.option("--nights", type=click.IntRange(1, 60), default=4, show_default=True, help="How many nights to run.")
@places
def demo(folder: Path, nights: int) -> None:
    """Make up a retailer and run its first nights in FOLDER (./demo)."""
    from dayclose.commands import demo

    with one_batch(the_engine(folder / "warehouse")) as batch:
        demo.run(*batch, folder, nights)


@dayclose.command()
@click.argument("folder", type=INPUT)
@click.option("--currency", metavar="CODE", help="The currency of the figures, such as GBP.")
@places
def setup(folder: Path, currency: str | None) -> None:
    """Propose the settings that read a retailer's own files in FOLDER."""
    if currency and not (len(currency) == 3 and currency.isascii() and currency.isalpha()):
        raise click.UsageError("--currency takes a code of three letters, such as GBP.")
    from dayclose.commands import setup
    from dayclose.core.home import Home
    from dayclose.core.settings import Operations, Settings

    given = click.get_current_context().meta
    home = Home(given.get("home", Path("warehouse")), (Settings(), Operations()))
    options = [word for key in ("home", "project") if key in given for word in (f"--{key}", str(given[key]))]
    setup.setup(home.root, the_project(home), folder, currency, options)


@dayclose.command()
@click.argument("folder", type=PATH)
def init(folder: Path) -> None:
    """Start a dbt project of your own in FOLDER, or bring its .dayclose folder up to date."""
    from dayclose.core import own_project

    if own_project.init(folder):
        say(f"The project is in {folder}. Run dayclose there or with --project, and the home remembers it.")
    else:
        say(f"{folder} has the models and macros of the installed version.")
