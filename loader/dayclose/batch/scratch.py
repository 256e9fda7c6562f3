"""Somewhere to build that readers never see."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from os.path import getmtime
from pathlib import Path

from dayclose.batch.pipeline import Pipeline
from dayclose.batch.state import State
from dayclose.core import disk
from dayclose.core.home import Home
from dayclose.core.project import Project
from dayclose.warehouse.engine import Engine
from dayclose.warehouse.engines import engine_of


@contextmanager
def in_a_copy(home: Home, project: Project) -> Iterator[Pipeline]:
    """The copy links to the published file, so it lies outside work/, where anything may be overwritten."""
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=home.root if home.work.exists() else None) as folder:
        scratch = home.scratch(Path(folder))
        scratch.dbt_target.mkdir(parents=True)
        if home.published.exists():
            disk.link(home.published, scratch.published)
        for source, target in (
            *((night, scratch.pending / night.name) for night in sorted(home.pending.glob("night_*"), key=getmtime)),
            (home.dbt_target, scratch.dbt_target),
        ):
            for path in source.glob("*.*"):
                target.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target / path.name)
        with Pipeline(State(engine_of(scratch)), project) as pipeline:
            pipeline.state.archive.commit(pipeline.state.published.batch_id)
            pipeline.publisher.is_dry_run = True
            yield pipeline


@contextmanager
def in_place(engine: Engine, project: Project) -> Iterator[Pipeline]:
    """A cluster's tables are not copied. The working ones are used, and then rolled back."""
    with engine.home.lock(), engine.lease(), Pipeline(State(engine), project) as pipeline:
        try:
            yield pipeline
        finally:
            pipeline.stager.reset()
