"""A packed file's bytes, in pieces of a bounded size."""

import copy
import gzip
import hashlib
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import inflate64

from dayclose.core.errors import Refusal

MAX_LINE = 1_000_000
CHUNK = 8 << 20
DEFLATE64 = 9
READABLE = "Files may be CSV or DAT, gzipped or not, Parquet or xlsx."
TEXT = ("csv", "dat", "gz", "tsv", "txt")
PACKED = {"parquet": "parquet", "pq": "parquet", "xlsx": "xlsx", "xlsm": "xlsx"}
OTHERS = ("7z", "avro", "bz2", "json", "jsonl", "ods", "orc", "pdf", "rar", "tar", "xls", "xlsb", "xml", "zst")


def extension(name: str) -> str:
    return name.strip().lower().rpartition(".")[2]


def format_of(name: str) -> str:
    """text, parquet, xlsx or other."""
    return PACKED.get(extension(name), "other" if extension(name) in OTHERS else "text")


def pieces(stream: IO[bytes] | gzip.GzipFile, size: int = CHUNK) -> Iterator[bytes]:
    return iter(lambda: stream.read(size), b"")


def inflate_64(archive: zipfile.ZipFile, member: zipfile.ZipInfo, target: IO[bytes]) -> None:
    """Windows zips large files with Deflate64, which zipfile lacks. So it is asked for the bytes as they are stored."""
    stored = copy.copy(member)
    stored.compress_type, stored.file_size = zipfile.ZIP_STORED, member.compress_size
    del stored.CRC
    inflater, checksum, size = inflate64.Inflater(), 0, 0
    with archive.open(stored) as stream:
        try:
            for piece in map(inflater.inflate, pieces(stream, 4096)):
                checksum, size = zlib.crc32(piece, checksum), size + target.write(piece)
                if size > member.file_size:
                    break
        except ValueError as error:
            raise zipfile.BadZipFile(str(error)) from error
    if (checksum, size) != (member.CRC, member.file_size):
        raise zipfile.BadZipFile(f"Bad CRC-32 for file {member.filename!r}")


def too_large(name: str) -> Refusal:
    return Refusal(f"{name} unpacks to more than max_unpacked_gb allows. If that is right, raise it in dayclose.toml.")


def gunzipped(stream: IO[bytes], name: str, limit: float) -> Iterator[bytes]:
    """A gzipped file does not say how large it is, so it is counted as it comes."""
    try:
        for piece in pieces(gzip.GzipFile(fileobj=stream)):
            if (limit := limit - len(piece)) < 0:
                raise too_large(name)
            yield piece
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise Refusal(f"{name} is not a whole gzip file: it is corrupt, cut off or something else ({error}).") from None


def is_gzipped(name: str) -> bool:
    return name.strip().lower().endswith(".gz")


def write_out(stream: IO[bytes], name: str, target: Path, limit: float) -> str:
    """Returns the hash of what it wrote."""
    chunks: Iterable[bytes] = gunzipped(stream, name, limit) if is_gzipped(name) else pieces(stream)
    digest = hashlib.sha256()
    with target.open("wb") as out:
        for chunk in chunks:
            if len(chunk) > MAX_LINE and b"\n" not in chunk and b"\r" not in chunk and format_of(name) == "text":
                raise Refusal(f"{name} has a line of over {MAX_LINE:,} characters. Is it a text file?")
            digest.update(chunk)
            out.write(chunk)
    return digest.hexdigest()
