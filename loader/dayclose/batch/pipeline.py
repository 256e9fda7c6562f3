"""Takes each kind of batch through staging, the build and the publish."""

from contextlib import AbstractContextManager
from pathlib import Path

from dayclose.batch import history, night
from dayclose.batch.archive import Entry
from dayclose.batch.build import Builder
from dayclose.batch.journal import Journal
from dayclose.batch.publish import Publisher
from dayclose.batch.stage import Stager
from dayclose.batch.state import State
from dayclose.core import console, disk
from dayclose.core.project import Project
from dayclose.core.sql import DuckDb
from dayclose.dbt.runner import Dbt
from dayclose.extract import control
from dayclose.ingest.history import History
from dayclose.ingest.intake import Intake, Received
from dayclose.ingest.package import Package, package_path
from dayclose.warehouse.duckdb import intraday


class Pipeline(AbstractContextManager["Pipeline"]):
    def __init__(self, state: State, project: Project, journal: Journal | None = None) -> None:
        self.state, self.project, self.journal = state, project, journal or Journal(state.home)
        self.dbt = Dbt(project, state.home)
        self.stager = Stager(state, project, self.journal, self.dbt.run_macro)
        self.builder = Builder(state.engine, self.dbt, self.journal)
        self.publisher = Publisher(state, project, self.journal)

    def __exit__(self, *error: object) -> None:
        self.dbt.wait()

    def stage_night(self, entry: Entry, packages: list[Package], archived: Path | None = None) -> Entry | None:
        """None if the night is already loaded. A replay takes its intraday lines from the folder `archived`."""
        home, published, day = self.state.home, self.state.published, entry.business_dt
        self.journal.enter("staging", business_date=str(day), title=str(day))
        if is_new := night.is_next(published, day, packages[0]):
            self.dbt.warm_up()

        def read(stage: DuckDb) -> Received:
            received = Intake(stage, published.contexts, home.parquet).read(delivery)
            if (closed := home.pending / intraday.CLOSED).exists():
                received.files.append(night.intraday_rows(stage, closed, self.project))
            return received

        try:
            delivery = night.unpack(home, self.project, entry.settings, packages)
            if not is_new:
                night.require_loaded(published, day, delivery)
                console.say(f"{day} is already loaded. Nothing changed.")
                return None
            entry.packages, entry.digest = [package.name for package in packages], delivery.digest
            if not archived:
                entry.watermarks = control.for_night(home, delivery.packages)
                entry.intraday = intraday.gather(home, day, home.inputs / intraday.CLOSED)
            elif (archived / intraday.CLOSED).exists():
                disk.link(archived / intraday.CLOSED, home.inputs / intraday.CLOSED)
            return self.stager.stage(entry, read, " ".join(delivery.digests))
        finally:
            disk.remove(home.inputs, home.unpacked)

    def run_night(self, entry: Entry, packages: list[Package], archived: Path | None = None) -> None:
        if staged := self.stage_night(entry, packages, archived):
            self._build_and_publish(staged)

    def read_history(self, entry: Entry, packages: list[Package]) -> History:
        self.dbt.warm_up()
        return history.read(self.state, self.project, self.journal, entry, packages)

    def run_history(self, entry: Entry, source: History) -> None:
        inputs = disk.empty_folder(self.state.home.inputs)
        for number in range(len(source.packages)):
            disk.link(package_path(Path(source.folder), number), package_path(inputs, number))
        staged = self.stager.stage(entry, lambda db: history.batch_rows(db, self.state, self.project, source, entry))
        self._build_and_publish(staged)

    def run_without_files(self, entry: Entry) -> None:
        self.dbt.warm_up()
        disk.empty_folder(self.state.home.inputs)
        self._build_and_publish(self.stager.stage(entry))

    def _build_and_publish(self, entry: Entry) -> None:
        self.publisher.publish(entry, self.builder.build(entry))
