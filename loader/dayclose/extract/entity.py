"""One entity: its SQL file, the rows that it gives now, and the rows that it gave before."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import IO, Any

import jinja2
import jinja2.meta
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet

from dayclose.core import disk
from dayclose.core.errors import Refusal
from dayclose.core.interfaces import Table
from dayclose.core.settings import Operations, seconds
from dayclose.core.sql import DuckDb, read_parquet
from dayclose.extract.control import Mark
from dayclose.extract.source import Source

STAMP = "last_update_datetime"
OWN_COLUMNS = (STAMP, "post_date", "_sign")


class Queries:
    """The SQL files, the first folder's before the next's."""

    def __init__(self, folders: list[Path], dialect: str) -> None:
        self.files = jinja2.FileSystemLoader(folders, encoding="utf-8-sig")
        self.templates = jinja2.Environment(loader=self.files, undefined=jinja2.StrictUndefined)
        self.templates.globals["dialect"] = dialect

    def has(self, entity: str) -> bool:
        return f"{entity}.sql" in self.files.list_templates()

    def text(self, entity: str) -> str:
        return self.files.get_source(self.templates, f"{entity}.sql")[0]

    def render(self, entity: str, since: str | None = None) -> str:
        try:
            return self.templates.get_template(f"{entity}.sql").render(since=since).strip().rstrip(";")
        except jinja2.TemplateError as error:
            raise Refusal(f"{entity}.sql cannot be read: {error}") from error

    def takes_since(self, entity: str) -> bool:
        return "since" in jinja2.meta.find_undeclared_variables(self.templates.parse(self.text(entity)))

    def includes(self, entity: str) -> list[str]:
        names = jinja2.meta.find_referenced_templates(self.templates.parse(self.text(entity)))
        return [name.removesuffix(".sql") for name in names if name]


@dataclass
class Job:
    """What the entities of one extract share."""

    id: str
    source: Source
    queries: Queries
    db: DuckDb
    folder: Path
    vdate: date
    source_time: datetime
    settings: Operations
    full: bool


@dataclass
class Entity:
    job: Job
    table: Table
    before: Mark
    is_whole: bool = True
    rows_read: int = 0
    rows_sent: int = 0
    drift: int = 0
    columns: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        job, before = self.job, self.before
        self.name = before.entity
        self.query = job.queries.render(self.name)
        included = (
            sorted(map(str, job.source.rows(name, job.queries.render(name))))
            for name in job.queries.includes(self.name)
        )
        self.mark = Mark(
            self.name, business_dt=str(job.vdate), sql_digest=digest(self.query), includes_digest=digest(list(included))
        )
        self.sent = [job.folder / name for name in before.sent_files.split()]
        if before.sql_digest != self.mark.sql_digest or not all(path.exists() for path in self.sent):
            self.sent = []
        if self.sent and before.reconciled_dt:
            age = (job.vdate - date.fromisoformat(before.reconciled_dt)).days
            is_due = job.full or age >= job.settings.reconcile_days
            self.is_whole = is_due or not before.watermark or before.includes_digest != self.mark.includes_digest
        self.fetched = job.folder / f"{job.id}_{self.name}.parquet"

    @property
    def since(self) -> str:
        overlap = timedelta(seconds=seconds(self.job.settings.extract_overlap))
        return f"timestamp '{datetime.fromisoformat(self.before.watermark or '1900-01-02') - overlap}'"

    @property
    def new_rows(self) -> str:
        return read_parquet(self.fetched)

    @property
    def old_rows(self) -> str:
        """With file_index, the order in which they were sent."""
        return read_parquet(*self.sent)

    def fetch(self, query: str) -> Iterator[pa.RecordBatch]:
        """Stream the source's rows, keeping them as Parquet on the way."""
        self.rows_read = 0
        with ExitStack() as stack:
            writer = None
            for batch in self.job.source.batches(self.name, query):
                if not writer:
                    self.columns = batch.schema.names
                    options = {"use_dictionary": list(self.table.key), "write_statistics": [STAMP, "post_date"]}
                    writer = stack.enter_context(pyarrow.parquet.ParquetWriter(self.fetched, batch.schema, **options))
                    later = stack.enter_context(in_background())
                if batch.num_rows:
                    later(writer.write_batch, batch)
                self.rows_read += batch.num_rows
                yield batch
        disk.sync(self.fetched)

    def fetch_all(self, query: str) -> None:
        for _ in self.fetch(query):
            pass

    def local(self, query: str) -> Iterator[pa.RecordBatch]:
        reader: Any = self.job.db.connection.sql(query).to_arrow_reader(100_000)
        yield pa.RecordBatch.from_pylist([], reader.schema)
        yield from reader

    def write(self, batches: Iterable[pa.RecordBatch], out: IO[bytes]) -> None:
        with in_background() as later:
            for number, batch in enumerate(batches):
                batch = batch.drop_columns([name for name in OWN_COLUMNS if name in batch.schema.names])
                if self.table.kind == "positions" and "day_dt" not in batch.schema.names:
                    batch = batch.append_column("day_dt", pa.repeat(str(self.job.vdate), batch.num_rows))
                batch = batch.rename_columns([name.upper() for name in batch.schema.names])
                self.rows_sent += batch.num_rows
                options = pyarrow.csv.WriteOptions(include_header=not number, batch_size=50_000)
                later(write_csv, batch, options, out)

    def move_watermark(self) -> None:
        """To the newest stamp read, but never past the source's own time: one bad stamp would hide the rest."""
        self.mark.reconciled_dt = str(self.job.vdate) if self.is_whole else self.before.reconciled_dt
        if STAMP in self.columns:
            newest = self.job.db.value(
                f"select max(stamp) from (select {STAMP}::timestamp as stamp from {self.new_rows})"
            )
            stamps = [str(min(newest, self.job.source_time))] if newest else []
            self.mark.watermark = max([*stamps, *filter(None, [self.before.watermark])], default="1900-01-02 00:00:00")


@contextmanager
def in_background() -> Iterator[Callable[..., None]]:
    """Calls run in order in another thread, at most one behind, so that the source need not wait for the disk."""
    pending: list[Future[None]] = []
    with ThreadPoolExecutor(1) as pool:

        def later(work: Callable[..., None], *arguments: object) -> None:
            if pending:
                pending.pop().result()
            pending.append(pool.submit(work, *arguments))

        yield later
        later(lambda: None)


def write_csv(batch: pa.RecordBatch, options: Any, out: IO[bytes]) -> None:
    text = pa.BufferOutputStream()
    pyarrow.csv.write_csv(batch, text, options)
    out.write(text.getvalue())


def digest(content: object) -> str:
    return hashlib.sha256(str(content).encode()).hexdigest()[:16]
