"""File operations that leave either the old state or the new one, whenever the process dies."""

import fcntl
import os
import shutil
import signal
from pathlib import Path
from typing import TypeVar

import msgspec

Content = TypeVar("Content")


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def move(source: Path, target: Path) -> None:
    source.replace(target)
    sync(target.parent)


def write(path: Path, content: bytes) -> None:
    draft = path.with_name(path.name + ".part")
    draft.write_bytes(content)
    sync(draft)
    move(draft, path)


def write_json(path: Path, content: object) -> None:
    write(path, msgspec.json.format(msgspec.json.encode(content, enc_hook=str)))


def read_json(path: Path, type: type[Content]) -> Content:
    return msgspec.json.decode(path.read_bytes(), type=type)


def remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def take_lease(path: Path, *, exclusive: bool) -> None:
    """Raises BlockingIOError if a process here has the file open: for writing or, if `exclusive`, at all.

    Only Linux has leases. Elsewhere this raises AttributeError.
    """
    with path.open("r+b" if exclusive else "rb") as file:
        # Someone who opens the file during the lease sends a signal, and the default one ends the process.
        fcntl.fcntl(file, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK if exclusive else fcntl.F_RDLCK)


def is_being_written(path: Path) -> bool:
    try:
        take_lease(path, exclusive=False)
    except (AttributeError, OSError) as error:
        return isinstance(error, BlockingIOError)
    return False


def empty_folder(path: Path) -> Path:
    remove(path)
    path.mkdir(parents=True)
    return path


def link(source: Path, target: Path) -> None:
    """A second name for a file that never changes, or a copy where the file system has no links."""
    remove(target)
    try:
        os.link(source, target)
    except OSError:
        copy(source, target)


def copy(source: Path, target: Path) -> None:
    draft = target.with_name(target.name + ".part")
    shutil.copy2(source, draft)
    sync(draft)
    move(draft, target)
