"""The copy that publishes a night is exact, and never writes to a file that someone has open."""

import random

import pytest

from dayclose.warehouse.duckdb.copying import BLOCK, Copier


def test_copies_through_the_spare_are_exact(tmp_path):
    pick, content = random.Random(1), bytearray(bytes(BLOCK * 6))
    source, target, copier = tmp_path / "source", tmp_path / "target", Copier(tmp_path / "copies")
    inodes = set()
    for _ in range(25):
        content = content[: pick.randrange(BLOCK * 3, BLOCK * 9)] + pick.randbytes(pick.choice([0, BLOCK]))
        content[pick.randrange(len(content))] ^= 1
        source.write_bytes(content)
        if target.exists():
            copier.retire([target], in_use=[])
        copier.copy(source, target)
        assert target.read_bytes() == content
        inodes.add(target.stat().st_ino)
    assert len(inodes) == 1


@pytest.mark.parametrize("how", ["open", "linked", "changed"])
def test_a_spare_that_cannot_be_trusted_is_replaced(tmp_path, how):
    source, target, copier = tmp_path / "source", tmp_path / "target", Copier(tmp_path / "copies")
    source.write_bytes(b"a" * BLOCK * 2)
    copier.copy(source, target)
    with target.open("rb") as reader:
        if how != "open":
            reader.close()
        if how == "linked":
            (tmp_path / "backup").hardlink_to(target)
        if how == "changed":
            target.write_bytes(b"x" * (BLOCK * 2 - 1))
        copier.retire([target], in_use=[])
        source.write_bytes(b"a" * BLOCK + b"b" * BLOCK)
        copier.copy(source, target)
        assert target.read_bytes() == source.read_bytes()
        assert how != "open" or b"b" not in reader.read()
        assert how != "linked" or b"b" not in (tmp_path / "backup").read_bytes()
