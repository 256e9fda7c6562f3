"""A run that is killed, or that fills the disk, leaves a whole night and can simply be run again."""

import os
import random
import resource
import signal
import subprocess
import time

import duckdb
import pytest

from shop import SECOND, day, sale, stock

FIRST_STEP = ("pending/incoming", f"pending/night_{day(2)}/request.json", "work/stage.duckdb", "work/retail.duckdb.wal")
PUBLISHING = ("archive/000002", "archive/000002/request.json", "undo/1.duckdb")
# A kill comes when a path appears, plus a seeded delay: the paths spread the kills over load, build and publish.
draw = random.Random(7).uniform
POINTS = [(path, 0) for path in FIRST_STEP + PUBLISHING] + [(path, draw(0, 0.03)) for path in PUBLISHING * 2]
POINTS += [("pending/incoming", draw(0, 1)) for _ in range(4)] + [("work/stage.duckdb", draw(0, 5)) for _ in range(23)]
QUICK = {("work/stage.duckdb", 0), ("undo/1.duckdb", 0), POINTS[-1]}


def assert_whole_and_rerun(shop, package, after_first, after_second):
    assert shop.tables() in (after_first.tables(), after_second.tables())
    shop.cli("run", package)
    assert shop.tables() == after_second.tables()
    assert shop.rows("select batch_id from ops.batches order by 1") == [(1,), (2,)]
    shop.cli("undo")
    assert shop.facts() == after_first.facts()


@pytest.mark.parametrize(
    ("path", "delay"),
    [pytest.param(*point, marks=pytest.mark.scenario if point in QUICK else pytest.mark.slow) for point in POINTS],
)
def test_a_killed_run(shop, after_first, after_second, path, delay):
    package, marker = shop.package(2, SECOND), shop.home / path
    (shop.home / "work" / "stage.duckdb").unlink()
    process = shop.start("dayclose", "run", package)
    while not marker.exists() and process.poll() is None:
        time.sleep(0.0005)
    time.sleep(delay)
    process.kill()
    process.communicate()
    assert process.returncode in (0, -signal.SIGKILL)
    assert_whole_and_rerun(shop, package, after_first, after_second)


@pytest.mark.scenario
def test_writes_that_fail_for_lack_of_room(shop, after_first, after_second):
    """A limit on file size makes writes fail as a full disk does, and needs no privileges."""

    def limit():
        room = (shop.home / "work" / "retail.duckdb").stat().st_size
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    package = shop.package(2, SECOND)
    process = shop.start("dayclose", "run", package, preexec_fn=limit)
    output = process.communicate()[0]
    assert (process.returncode, "File too large" in output, "Traceback" in output) == (1, True, False), output
    assert_whole_and_rerun(shop, package, after_first, after_second)


@pytest.mark.slow
@pytest.mark.parametrize("free_kb", [0, 100, 600, 2000, 4000, 8000, 14000])
def test_a_full_disk(shop, after_first, after_second, free_kb):
    disk = shop.folder / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk], check=False).returncode:
        pytest.skip("mounting a small disk needs root")
    try:
        subprocess.run(["cp", "-a", shop.home, disk], check=True)
        shop.home, package, room = disk / "home", shop.package(2, SECOND), os.statvfs(disk)
        (disk / "filler").write_bytes(bytes(room.f_bavail * room.f_frsize - free_kb * 1024))
        process = shop.start("dayclose", "run", package)
        output = process.communicate()[0]
        assert (process.returncode, "Traceback" in output) == (1, False), output
        assert "space" in output or "Make room" in output, output
        (disk / "filler").unlink()
        assert_whole_and_rerun(shop, package, after_first, after_second)
    finally:
        subprocess.run(["umount", "--lazy", disk], check=True)


@pytest.mark.slow
def test_sixty_nights_with_reruns_do_not_swell_the_file(shop):
    for night in range(2, 61):
        sales = [sale(f"{night}-{n}", "7", "1", night - n % 3, n) for n in range(200)]
        package = shop.package(night, SALES=sales, INVENTORY=[stock("7", "1", night, night)])
        shop.cli("run", package)
        if night % 10 == 0:
            shop.cli("undo")
            shop.cli("run", package)
    published, fresh = shop.home / "retail.duckdb", shop.folder / "fresh.duckdb"
    with duckdb.connect() as db:
        db.execute(f"attach '{published}' as a (read_only); attach '{fresh}' as b; copy from database a to b")
    assert shop.date == day(60)
    print(published.stat().st_size, fresh.stat().st_size)
    assert published.stat().st_size < 2 * fresh.stat().st_size
