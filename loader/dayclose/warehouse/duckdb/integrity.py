"""Whether a database file is whole. DuckDB checks a block only when it reads it, and a night reads few of them."""

import os
import struct
from pathlib import Path

import duckdb

from dayclose.core.sql import connect, name

# DuckDB's layout: three headers, then blocks. Each starts with its checksum.
HEADER, BLOCK = 3 * 4096, 256 * 1024


def has_right_checksum(block: bytes) -> bool:
    import numpy

    if len(block) == HEADER:
        return all(has_right_checksum(block[start : start + 4096]) for start in range(0, HEADER, 4096))
    if len(block) not in (4096, BLOCK):
        return False
    words = numpy.frombuffer(block, "<u8")
    return int(numpy.bitwise_xor.reduce(words[1:] * numpy.uint64(0xBF58476D1CE4E5B9))) ^ 5381 == int(words[0])


def read_error(path: Path) -> str:
    """Have DuckDB read every value. This decides, since a wrong checksum may be that of a block that is not in use."""
    try:
        with connect(path, read_only=True) as db:
            for schema, table in db.rows("select schema_name, table_name from duckdb_tables()"):
                db.execute(f"select bit_xor(hash(columns(*))) from {name(schema)}.{name(table)}")
    except duckdb.Error as error:
        return str(error)
    return ""


def damage(path: Path) -> str:
    """What is wrong with a closed database, or nothing."""
    if not path.exists():
        return "It is missing."
    with path.open("rb") as file:
        if len(header := file.read(HEADER)) == HEADER and has_right_checksum(header):
            _, blocks = max(struct.unpack_from("<8xQ16xQ", header, start) for start in (4096, 8192))
            is_long_enough = os.fstat(file.fileno()).st_size >= HEADER + blocks * BLOCK
            if is_long_enough and all(map(has_right_checksum, iter(lambda: file.read(BLOCK), b""))):
                return ""
    return read_error(path)
