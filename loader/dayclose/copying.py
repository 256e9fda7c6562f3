"""Copies of the database file."""

import fcntl
import os
from pathlib import Path

from dayclose import disk
from dayclose.errors import Busy


def log_of(database: Path) -> Path:
    return database.with_name(database.name + ".wal")


def discard(database: Path) -> None:
    """Delete a database that nobody has open. Its log goes too: it would be replayed into the next one."""
    if database.exists():
        with database.open("r+b") as file:
            lock(file.fileno(), fcntl.LOCK_EX)
            database.unlink()
    disk.remove(*database.parent.glob(database.name + ".wal*"))


def lock(descriptor: int, kind: int) -> None:
    """Take the lock that DuckDB takes."""
    try:
        fcntl.lockf(descriptor, kind | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise Busy from None


def copy(source: Path, target: Path) -> None:
    """Copy a closed database under a lock that keeps writers out. The target appears whole or not at all."""
    draft = target.with_name(target.name + ".part")
    try:
        with source.open("rb") as original, draft.open("wb") as out:
            lock(original.fileno(), fcntl.LOCK_SH)
            if log_of(source).exists():
                raise OSError(f"{source} has changes that could not be written out")
            while chunk := original.read(8 << 20):
                out.write(chunk)
            out.flush()
            os.fsync(out.fileno())
        disk.move(draft, target)
    finally:
        disk.remove(draft)
