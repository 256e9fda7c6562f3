"""Copies of the database file that write only what differs.

A night changes a small part of a large file. So the file that an undo can no longer reach is kept as a spare, with
a hash of each of its blocks, and the next publish brings it up to date instead of writing a new one.
"""

import fcntl
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import xxhash

from dayclose.core import disk
from dayclose.core.errors import Busy

# DuckDB's own blocks, so that a block that it leaves alone keeps its hash. Any other layout is only slower.
HEADER, BLOCK = 3 * 4096, 256 * 1024
BLOCKS_PER_TASK = 256
HASH_SIZE = 16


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


def is_unshared(path: Path) -> bool:
    """No reader or backup has the file open or linked. Only Linux can tell, by granting a lease."""
    try:
        with path.open("r+b") as file:
            fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
    except (OSError, AttributeError):
        return False
    return path.stat().st_nlink == 1


class Copier:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.spare = folder / "spare.duckdb"

    def _hashes_of(self, path: Path) -> Path:
        """Named for the file's identity and last change, so they follow a rename and never outlive a write."""
        stat = path.stat()
        return self.folder / f"{stat.st_ino}-{stat.st_size}-{stat.st_mtime_ns}.hashes"

    def _known_hashes(self, path: Path) -> bytes:
        return self._hashes_of(path).read_bytes() if path.exists() and self._hashes_of(path).exists() else b""

    def retire(self, unneeded: list[Path], in_use: list[Path]) -> None:
        """Keep one of the files that are no longer needed as the spare."""
        self.folder.mkdir(exist_ok=True)
        for path in unneeded:
            if path.is_file() and not self.spare.exists():
                path.replace(self.spare)
        disk.remove(*unneeded)
        wanted = {self._hashes_of(path) for path in [*in_use, self.spare] if path.exists()}
        disk.remove(*(set(self.folder.glob("*.hashes")) - wanted))

    def copy(self, source: Path, target: Path) -> None:
        """The target appears whole or not at all."""
        self.update_spare(source)
        disk.move(self.spare, target)

    def update_spare(self, source: Path) -> None:
        """Make the spare equal a closed database, under a lock that keeps writers out."""
        self.folder.mkdir(exist_ok=True)
        old = self._known_hashes(self.spare) if is_unshared(self.spare) else b""
        # The hashes go first, so that a spare that is left half written is never trusted.
        disk.remove(self._hashes_of(self.spare) if old else self.spare)
        disk.sync(self.folder)
        self.spare.touch()
        try:
            with source.open("rb") as original, self.spare.open("r+b", buffering=0) as out:
                lock(original.fileno(), fcntl.LOCK_SH)
                if source.with_name(source.name + ".wal").exists():
                    raise OSError(f"{source} has changes that could not be written out")
                new = write_differences(original.fileno(), out.fileno(), old, self._known_hashes(source))
            disk.write(self._hashes_of(self.spare), new)
        except BaseException:
            disk.remove(self.spare)
            raise


def write_differences(source: int, target: int, old: bytes, known: bytes) -> bytes:
    """Write the blocks whose hash is not the `old` one, and return the new hashes. `known` ones save a read."""
    size = os.fstat(source).st_size
    bounds = [0, *range(HEADER, size, BLOCK), size]
    os.ftruncate(target, size)

    def task(first: int) -> bytes:
        hashes, has_written = [], False
        for number in range(first, min(first + BLOCKS_PER_TASK, len(bounds) - 1)):
            place = slice(number * HASH_SIZE, (number + 1) * HASH_SIZE)
            start, end = bounds[number], bounds[number + 1]
            if known and known[place] == old[place]:
                hashes.append(known[place])
                continue
            block = os.pread(source, end - start, start)
            hashes.append(xxhash.xxh3_128_digest(block))
            while hashes[-1] != old[place] and block:
                block, has_written = block[os.pwrite(target, block, end - len(block)) :], True
        if has_written:
            os.fsync(target)  # Now, so that the disk works while the other tasks hash.
        return b"".join(hashes)

    with ThreadPoolExecutor(4) as pool:
        new = b"".join(pool.map(task, range(0, len(bounds) - 1, BLOCKS_PER_TASK)))
    os.fsync(target)
    return new
