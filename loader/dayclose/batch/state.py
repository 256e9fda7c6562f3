"""Where a home stands: the log, the published warehouse, and the batch that is waiting to join them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from dayclose.batch.archive import Archive
from dayclose.batch.entry import Entry
from dayclose.core.errors import Refusal
from dayclose.core.home import Home
from dayclose.warehouse.engine import Engine
from dayclose.warehouse.records import Published


class Unreadable(Refusal):
    pass


@contextmanager
def readable(home: Home) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        remedy = "Run `dayclose replay` to get it back from the archive."
        raise Unreadable(f"{home.published} cannot be read: {error}\n{remedy}") from error


class State:
    """Making one only reads."""

    def __init__(self, engine: Engine, published: Published | None = None) -> None:
        self.engine, self.home, self.archive = engine, engine.home, Archive(engine.home.archive)
        with readable(self.home):
            self.published = published or engine.state()

    @classmethod
    def under_lock(cls, engine: Engine, warn: Callable[[str], None], *, may_be_damaged: bool = False) -> "State":
        """First put right what a crash or a client has left."""
        engine.check_published(warn)
        try:
            state = cls(engine)
        except Unreadable:
            if not may_be_damaged:
                raise
            state = cls(engine, Published())
        if (batch_id := state.published.batch_id) > state.archive.highest:
            if not state.archive.folder(batch_id).exists():
                warn(f"{state.archive.root} lacks the latest batches, which a replay needs. Restore it.")
            state.archive.commit(batch_id)  # A crash came between the publish and the index.
        return state

    @property
    def unfinished_undo(self) -> Entry | None:
        """An undo enters the log first. The warehouse goes back after that, and then gets its full export runs."""
        if self.published.batch_id >= self.archive.head:
            return None
        entry = self.archive.entry(self.archive.head)
        return entry if entry.kind == "undo" else None

    @property
    def is_current(self) -> bool:
        """Whether the warehouse holds all that the log does."""
        if self.published.batch_id == self.archive.head or self.published.batch_id > self.archive.highest:
            return True
        return bool((undo := self.unfinished_undo) and undo.previous_batch_id == self.published.batch_id)

    def require_warehouse(self, *, may_be_empty: bool = False) -> None:
        if not self.is_current:
            if self.unfinished_undo and self.published.batch_id:
                raise Refusal(
                    "The last night was taken back, but the warehouse still holds it. Run `dayclose undo` again."
                )
            how = "older than its archive, as after a restore" if self.published.batch_id else "gone"
            raise Refusal(f"The warehouse of {self.home.root} is {how}. Run `dayclose replay` to get it back.")
        if not may_be_empty:
            self.engine.require_published()

    def pending_folder(self, kind: str) -> Path:
        """A night has a folder of its own, so that it outlasts other batches."""
        return self.home.pending / ("night" if kind == "night" else "other")

    @property
    def failed_night(self) -> Entry | None:
        """The next night, if it has been tried or staged."""
        entry = Entry.read_if_whole(self.pending_folder("night"))
        return entry if entry and entry.business_dt == (self.published.next_dt or entry.business_dt) else None

    @property
    def pending(self) -> Entry | None:
        """The batch that was staged last, if none has been published since."""
        entry = Entry.read_if_whole(self.pending_folder("other")) or self.failed_night
        is_next = entry and entry.previous_batch_id == self.published.batch_id and entry.batch_id > self.archive.highest
        return entry if is_next else None

    def amendment(self) -> Entry:
        """A batch on the warehouse's own date."""
        self.require_warehouse()
        assert self.published.business_dt
        return Entry("amendment", self.published.business_dt, settings=self.home.settings)

    def reload(self) -> None:
        """After readers have been given another warehouse."""
        self.published = self.engine.state()
        if self.published.batch_id > self.archive.highest:
            self.archive.commit(self.published.batch_id)
        self.engine.tidy(self.published)
