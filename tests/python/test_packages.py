"""ZIPs that are broken, or too large."""

import zipfile

import pytest

from shop import OPENING, write_zip


def damaged(path, change):
    content = bytearray(path.read_bytes())
    path.write_bytes(change(content) or content)
    return path


def encrypt(content):
    content[content.index(b"PK\x01\x02") + 8] |= 1


def scramble(content):
    start = content.index(b"SALES.csv") + 15
    content[start : start + 8] = bytes(8)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda content: content[:-40], "not a whole ZIP"),
        (lambda content: b"ITEM\n1\n", "not a whole ZIP"),
        (scramble, "not a whole ZIP"),
        (encrypt, "is encrypted"),
    ],
)
def test_a_broken_zip_gets_a_plain_message(empty, change, words):
    assert words in empty.cli("run", damaged(empty.package(1, OPENING), change), code=1)
    assert not (empty.home / "retail.duckdb").exists()


@pytest.mark.parametrize("name", ["../SALES.csv", "/SALES.csv", "..\\SALES.csv", "C:/SALES.csv"])
def test_an_entry_that_points_outside_is_refused(empty, name):
    assert "points outside" in empty.night(1, {name: "x"}, code=1)


def test_limits_on_entries_line_length_and_size(empty):
    many = write_zip(empty.folder / "many.zip", {f"SALES_{n}": "" for n in range(10_001)})
    assert "over 10,000 entries" in empty.cli("run", many, code=1)
    assert "line of over 1,000,000" in empty.night(1, SALES="x" * 20_000_000, code=1)

    large = empty.package(1)
    with zipfile.ZipFile(large, "a") as package:
        package.writestr("SALES_2.csv", "")
        package.getinfo("SALES_2.csv").file_size = 200 * 10**9
    assert "the limit is 100 GB" in empty.cli("run", large, code=1)


def test_a_missing_package_is_named(empty):
    assert "nowhere.zip does not exist" in empty.cli("run", empty.folder / "nowhere.zip", code=1)
