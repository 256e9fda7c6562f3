"""A folder, or an object store's URL through fsspec."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from dayclose.core import disk, secrets
from dayclose.core.errors import Refusal


class Place:
    def __init__(self, where: str) -> None:
        secrets.remember(where)
        self.is_local = "://" not in where
        self.name = self.root = str(Path(where).resolve()) if self.is_local else where.rstrip("/")
        if not self.is_local:
            try:
                import fsspec

                self.files, self.root = fsspec.url_to_fs(self.name, use_listings_cache=False)
            except (ImportError, ValueError) as error:
                raise Refusal(f"{where} cannot be used: {error}. The `s3` extra installs fsspec and s3fs.") from error

    def __str__(self) -> str:
        return self.name

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Each store's library has errors of its own.
            cause = f"{type(error).__name__}: {error}"
            raise Refusal(f"{self} cannot be reached. {cause}\nCheck the URL and the credentials.", [cause]) from error

    def stamps(self) -> dict[str, str]:
        """Each file's name, with a text that changes when the file does."""
        if self.is_local:
            return local_stamps(Path(self.root))
        with self._explained():
            if not self.files.exists(self.root):  # A prefix with nothing under it does not exist, but its bucket must.
                self.files.ls(self.root.split("/")[0])
                return {}
            marks = ("size", "ETag", "etag", "LastModified", "mtime", "updated")
            return {
                entry["name"].rpartition("/")[2]: " ".join(str(entry[mark]) for mark in marks if mark in entry)
                for entry in self.files.ls(self.root, detail=True)
                if entry["type"] == "file"
            }

    def fetch(self, name: str, folder: Path) -> Path:
        """A local path to the file, which is downloaded to `folder` if need be."""
        if not self.is_local:
            with self._explained():
                self.files.get_file(f"{self.root}/{name}", str(folder / name))
        return Path(self.root if self.is_local else folder, name)

    def holds(self, name: str) -> bool:
        if self.is_local:
            return Path(self.root, name).exists()
        with self._explained():
            return bool(self.files.exists(f"{self.root}/{name}"))

    def put(self, path: Path, name: str = "") -> None:
        """Move a file here. It appears whole or not at all."""
        target = f"{self.root}/{name or path.name}"
        if self.is_local:
            Path(self.root).mkdir(parents=True, exist_ok=True)
            disk.sync(draft := Path(shutil.move(path, f"{target}.part")))
            return disk.move(draft, Path(target))
        with self._explained():
            self.files.put_file(str(path), target)
        path.unlink()


def local_stamps(folder: Path) -> dict[str, str]:
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder.")
    found = {}
    for path in filter(Path.is_file, folder.iterdir()):
        with suppress(FileNotFoundError):  # An upload was renamed just now.
            stat = path.stat()
            found[path.name] = f"{stat.st_size} {stat.st_mtime_ns}" + " open" * disk.is_being_written(path)
    return found
