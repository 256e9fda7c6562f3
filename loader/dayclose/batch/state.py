"""Where a home stands: the published warehouse, and its archive."""

import duckdb

from dayclose.batch.archive import Archive, Entry
from dayclose.core.errors import Refusal
from dayclose.warehouse.engine import Engine
from dayclose.warehouse.records import Published


class State:
    def __init__(self, engine: Engine, *, may_be_damaged: bool = False) -> None:
        self.engine, self.home, self.archive = engine, engine.home, Archive(engine.home)
        try:
            self.published = engine.state()
        except duckdb.Error as error:
            if not may_be_damaged:
                remedy = "Run `dayclose replay` to get it back from the archive."
                raise Refusal(f"{self.home.published} cannot be read: {error}\n{remedy}") from error
            self.published = Published()
        if self.published.batch_id:
            # A crash may have come between the publish and the archive's index.
            self.archive.set_head(self.published.batch_id)

    @property
    def pending(self) -> Entry | None:
        return self.archive.pending(self.published.batch_id)

    def require_warehouse(self, *, may_be_empty: bool = False) -> None:
        if self.archive.head and not self.published.batch_id:
            raise Refusal(
                f"The warehouse of {self.home.root} is gone. Run `dayclose replay` to get it back from the archive."
            )
        if not may_be_empty:
            self.engine.require_published()

    def amendment(self) -> Entry:
        """A batch on the warehouse's own date."""
        self.require_warehouse()
        assert self.published.business_dt
        return Entry("amendment", self.published.business_dt, settings=self.home.settings)

    def reload(self) -> None:
        """After readers have been given another warehouse."""
        self.published = self.engine.state()
        self.archive.set_head(self.published.batch_id)
        self.engine.tidy(self.published)
