"""Everything that changed the warehouse: one folder per published batch, with its entry and its packages."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

import msgspec

from dayclose.core import disk
from dayclose.core.errors import Refusal
from dayclose.core.home import Home
from dayclose.core.settings import Settings
from dayclose.ingest.package import Package, package_path
from dayclose.warehouse.records import FORMAT_VERSION, check_format


@dataclass
class Entry:
    """All that a batch depends on, besides its packages and the batches before it."""

    kind: str  # night, skip, history or amendment
    business_dt: date
    packages: list[str] = field(default_factory=list)
    forced: bool = False
    full_exports: bool = False
    decisions: dict[str, str] = field(default_factory=dict)
    placeholders: list[dict[str, Any]] = field(default_factory=list)
    rebuild: list[str] = field(default_factory=list)
    # Rows for ops.history_days, ops.intraday_files and ops.fdl_control.
    history: list[dict[str, Any]] = field(default_factory=list)
    intraday: list[dict[str, Any]] = field(default_factory=list)
    watermarks: list[dict[str, Any]] = field(default_factory=list)
    settings: Settings = field(default_factory=Settings)
    batch_id: int = 0
    previous_batch_id: int = 0
    digest: str = ""
    project: str = ""
    format_version: int = FORMAT_VERSION

    @property
    def title(self) -> str:
        days = [day["day_dt"] for day in self.history]
        return f"history from {min(days)} to {max(days)}" if days else str(self.business_dt)

    def save(self, folder: Path) -> None:
        disk.write_json(folder / "request.json", self)

    @classmethod
    def read(cls, folder: Path) -> "Entry":
        content = disk.read_json(folder / "request.json", dict[str, Any])
        check_format(content["format_version"], folder)
        return msgspec.convert(content, cls)

    def packages_in(self, folder: Path) -> list[Package]:
        if self.packages and not package_path(folder, 0).exists():
            raise Refusal(
                f"The packages of {self.business_dt} are not in {folder}, perhaps because of archive_nights. "
                "A replay starts from the first night, so put them back from a backup."
            )
        return [Package(package_path(folder, number), name) for number, name in enumerate(self.packages)]


class Archive:
    """`head` is the published batch. `highest` is the highest ever published, which an undo does not rewind."""

    def __init__(self, home: Home) -> None:
        self.root, self.staged = home.archive, home.pending
        self.index = self.root / "index.json"
        index = disk.read_json(self.index, dict[str, int]) if self.index.exists() else {}
        self.head: int = index.get("head", 0)
        self.highest: int = index.get("highest", 0)

    def folder(self, batch_id: int) -> Path:
        return self.root / f"{batch_id:06}"

    def add(self, source: Path, batch_id: int) -> None:
        """Keep a batch. It counts once `set_head` names it or a batch after it."""
        folder = disk.empty_folder(self.folder(batch_id))
        for path in source.iterdir():
            disk.sync(path)
            disk.link(path, folder / path.name)
        disk.sync(folder)

    def set_head(self, batch_id: int) -> None:
        if batch_id != self.head:
            self.head, self.highest = batch_id, max(batch_id, self.highest)
            self.root.mkdir(exist_ok=True)
            disk.write_json(self.index, {"head": self.head, "highest": self.highest})

    def pending(self, published: int) -> Entry | None:
        """The batch that is staged, or was refused or failed, and has not been published."""
        if not (self.staged / "request.json").exists():
            return None
        entry = Entry.read(self.staged)
        return entry if entry.previous_batch_id == published and entry.batch_id > self.highest else None

    def expire(self, before: date) -> None:
        """Drop the packages of the batches before a business date. Their entries stay."""
        for folder in sorted({path.parent for path in self.root.glob("*/*") if path.name != "request.json"}):
            if (folder / "request.json").exists() and Entry.read(folder).business_dt < before:
                disk.remove(*(path for path in folder.iterdir() if path.name != "request.json"))

    def history(self) -> list[Entry]:
        """The batches that made the published warehouse, oldest first. Undone ones stay on disk, but are left out."""
        entries, batch_id = [], self.head
        while batch_id:
            entries.append(Entry.read(self.folder(batch_id)))
            batch_id = entries[-1].previous_batch_id
        return entries[::-1]
