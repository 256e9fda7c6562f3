"""Takes an entry through the plan, staging, the build and the publish."""

from contextlib import AbstractContextManager, closing

from dayclose.batch import projects
from dayclose.batch.build import Builder
from dayclose.batch.entry import Entry
from dayclose.batch.journal import Journal
from dayclose.batch.plan import Planner
from dayclose.batch.publish import Publisher
from dayclose.batch.stage import Batch, Stager
from dayclose.batch.state import State
from dayclose.core import own_project
from dayclose.core.project import Project
from dayclose.dbt.runner import Dbt
from dayclose.ingest.package import Package


class Pipeline(AbstractContextManager["Pipeline"]):
    def __init__(self, state: State, project: Project, journal: Journal | None = None) -> None:
        project.require_own_format()
        own_project.refresh(project)
        projects.require_stored_columns(project, state.published)
        self.state, self.project, self.journal = state, project, journal or Journal(state.home)
        self.dbt = Dbt(project, state.home)
        self.planner = Planner(state, project, self.journal, self.dbt.warm_up)
        self.stager = Stager(state, project, self.journal, self.dbt.run_macro)
        self.builder = Builder(state.engine, self.dbt, self.journal)
        self.publisher = Publisher(state, project, self.journal)

    def __exit__(self, *error: object) -> None:
        self.dbt.wait()

    def stage(self, entry: Entry, packages: list[Package]) -> Entry | None:
        """A night alone, or None if it is already loaded."""
        with closing(self.planner.plan(entry, packages)) as batches:
            return next(map(self.stager.stage, batches), None)

    def apply(self, entry: Entry, packages: list[Package] | None = None) -> None:
        with closing(self.planner.plan(entry, packages or [])) as batches:
            for batch in batches:
                self.run(batch)

    def run(self, batch: Batch) -> None:
        staged = self.stager.stage(batch)
        self.publisher.publish(staged, self.builder.build(staged))
