"""The copy that publishes a night is exact, and never writes to a file that someone has open."""

import random
import shutil
import subprocess
import sys

import duckdb
import pytest

from dayclose.warehouse.duckdb import copying
from dayclose.warehouse.duckdb.copying import BLOCK, Copier


def publish(copier, source, target):
    copier.folder.mkdir(parents=True, exist_ok=True)
    copier.update(source, copier.spare)
    copier.install(copier.spare, target)


def test_copies_through_the_spare_are_exact(tmp_path):
    pick, content = random.Random(1), bytearray(bytes(BLOCK * 6))
    source, target, copier = tmp_path / "source", tmp_path / "target", Copier(tmp_path / "work" / "copies")
    inodes = set()
    for _ in range(25):
        content = content[: pick.randrange(BLOCK * 3, BLOCK * 9)] + pick.randbytes(pick.choice([0, BLOCK]))
        content[pick.randrange(len(content))] ^= 1
        source.write_bytes(content)
        if target.exists():
            copier.retire([target], in_use=[])
        publish(copier, source, target)
        assert target.read_bytes() == content
        inodes.add(target.stat().st_ino)
    assert len(inodes) == 1


@pytest.mark.parametrize("how", ["open", "linked", "changed"])
def test_a_spare_that_cannot_be_trusted_is_replaced(tmp_path, how):
    source, target, copier = tmp_path / "source", tmp_path / "target", Copier(tmp_path / "work" / "copies")
    source.write_bytes(b"a" * BLOCK * 2)
    publish(copier, source, target)
    with target.open("rb") as reader:
        if how != "open":
            reader.close()
        if how == "linked":
            (tmp_path / "backup").hardlink_to(target)
        if how == "changed":
            target.write_bytes(b"x" * (BLOCK * 2 - 1))
        copier.retire([target], in_use=[])
        source.write_bytes(b"a" * BLOCK + b"b" * BLOCK)
        publish(copier, source, target)
        assert target.read_bytes() == source.read_bytes()
        assert how != "open" or b"b" not in reader.read()
        assert how != "linked" or b"b" not in (tmp_path / "backup").read_bytes()


def test_a_reader_of_the_spare_never_sees_half_of_it(tmp_path, monkeypatch):
    source, copier, seen = tmp_path / "source", Copier(tmp_path / "copies"), []
    duckdb.connect(source).execute("create table t as select 1").close()
    reader = [sys.executable, "-c", f"import duckdb; duckdb.connect({str(copier.spare)!r}, read_only=True)"]

    def look(block):
        seen.append(subprocess.run(reader, capture_output=True, text=True, check=False).stderr)
        shutil.copyfile(copier.spare, tmp_path / "cut_short")
        raise KeyboardInterrupt

    monkeypatch.setattr(copying, "has_right_checksum", look)
    with pytest.raises(KeyboardInterrupt):
        copier.update(source, copier.spare)
    assert "Could not set lock" in seen[0]
    with pytest.raises(duckdb.Error, match="not a valid DuckDB"):
        duckdb.connect(tmp_path / "cut_short", read_only=True)


def test_opening_a_file_during_a_lease_does_not_end_the_process(tmp_path):
    (path := tmp_path / "spare").touch()
    opener = subprocess.Popen([sys.executable, "-c", f"while True: open({str(path)!r}).close()"])
    leaser = f"import time, pathlib; from {copying.__name__} import is_unshared; end = time.time() + 0.5\n"
    leaser += f"while time.time() < end: is_unshared(pathlib.Path({str(path)!r}))"
    try:
        assert subprocess.run([sys.executable, "-c", leaser], check=False).returncode == 0
    finally:
        opener.kill()
        opener.wait()
