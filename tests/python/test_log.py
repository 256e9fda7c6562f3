"""The archive is the log, and all else follows from it. On the tiny project."""

import shutil
import subprocess
import sys

import pytest

from dayclose.batch.archive import Archive
from dayclose.warehouse.duckdb.engine import DuckDbEngine
from shop import HEADERS, SECOND, Shop, copy_home, day, sale, write_zip

ONE = [sale("x", "7", "1", 3, 1)]


@pytest.fixture(scope="session")
def tiny_second(shared, tiny_first):
    folder = shared("tiny_second", lambda folder: copy_home(tiny_first, folder).night(2, SECOND))
    return Shop(folder, tiny_first.project)


@pytest.fixture
def two(tiny_second, tmp_path):
    """Two nights, whose sales are 1,362."""
    return copy_home(tiny_second, tmp_path / "two")


def batches(shop):
    return [id for (id,) in shop.rows("select batch_id from ops.batches order by 1")]


def put_back(backup, shop):
    shutil.copyfile(backup.home / "retail.duckdb", shop.folder / "backup").replace(shop.home / "retail.duckdb")


def scribble(path, at=None):
    with path.open("r+b") as file:
        file.seek(path.stat().st_size // 2 if at is None else at)
        file.write(b"\xff" * 16)


def test_an_older_file_shortens_nothing_and_is_caught_up_from_a_trimmed_archive(two, tiny_first):
    two.configure(archive_nights=2)
    two.night(3, SALES=ONE)
    put_back(tiny_first, two)
    for words in (["run", two.package(2)], ["check", two.package(2)], ["undo"], ["skip-to", day(9)], ["doctor"]):
        assert "older than its archive" in two.cli(*words, code=1)
    assert "Replayed 2 batches" in two.cli("replay")
    assert (two.date, two.sales, batches(two)) == (day(3), 1363, [1, 4, 5])


def test_an_id_is_not_used_twice_when_the_index_or_the_archive_is_lost(two):
    (two.home / "archive" / "index.json").write_text("")
    for command in ("status", "undo", "replay", "doctor"):
        assert "index.json is damaged" in two.cli(command, code=1)
    (two.home / "archive" / "index.json").unlink()
    two.night(3, SALES=ONE)
    shutil.rmtree(two.home / "archive")
    assert "lacks the latest batches" in two.night(4)
    assert "000003/request.json is missing" in two.cli("replay", code=1)
    assert (two.sales, batches(two)) == (1363, [1, 2, 3, 4])


@pytest.mark.parametrize("name", ["request.json", "package_1.zip", "checksums.json"])
@pytest.mark.parametrize("how", [scribble, lambda path: path.write_bytes(b"")])
def test_a_damaged_archive_is_named(two, name, how):
    how(two.home / "archive" / "000001" / name)
    for command in ("doctor", "replay"):
        assert f"000001/{name} is damaged" in two.cli(command, code=1)
    assert two.sales == 1362


def test_damage_to_work_reaches_neither_the_archive_nor_readers(two):
    two.cli("load", package := two.package(3, SALES=ONE))
    for path in (two.home / "work").rglob("*"):
        if path.is_file():
            path.write_bytes(b"")
    assert "Run `dayclose load` again" in two.cli("publish", code=1)
    two.cli("run", package)
    assert two.sales == 1363 and "It is whole: 3 entries" in two.cli("doctor", code=None)


def test_staged_rows_that_were_changed_are_read_again(tiny):
    tiny.cli("load", package := tiny.package(2, SALES=[sale("x", "7", "1", 2, "1234.5678")]))
    for path in (tiny.home / "work" / "stage").glob("*.parquet"):
        path.write_bytes(path.read_bytes().replace((12345678).to_bytes(8, "little"), (99).to_bytes(8, "little")))
    tiny.cli("run", package)
    assert str(tiny.sales) == "1584.5678"


def test_a_working_file_that_was_changed_is_made_again(tiny):
    tiny.night(2)
    tiny.tamper("update dw.w_rtl_sls_it_lc_wk_a set sls_amt = 0", "work/retail.duckdb")
    tiny.night(3)
    assert tiny.sales == 350


def test_a_block_that_goes_bad_during_a_night_is_not_published(tiny, monkeypatch):
    tiny.tamper("create table dw.old as select md5(range::text) from range(200000)", "retail.duckdb")
    block = tiny.value("select median(block_id)::int from pragma_storage_info('dw.old') where block_id >= 0")
    publish = DuckDbEngine.publish

    def rot_then_publish(*arguments, **options):
        scribble(tiny.home / "work" / "retail.duckdb", 3 * 4096 + block * 256 * 1024 + 5000)
        publish(*arguments, **options)

    package = tiny.package(2)
    with monkeypatch.context() as patch:
        patch.setattr(DuckDbEngine, "publish", rot_then_publish)
        assert "is damaged, and nothing was published" in tiny.cli("run", package, code=1)
    tiny.cli("run", package)
    assert (tiny.value("select count(distinct columns(*)) from dw.old"), batches(tiny)) == (200000, [1, 2])


def test_a_clients_wal_is_noticed_and_never_replayed_and_permissions_stay(tiny):
    published = tiny.home / "retail.duckdb"
    client = f"import duckdb, os; duckdb.connect({str(published)!r}).execute('delete from dw.w_rtl_sls_it_lc_wk_a')"
    subprocess.run(
        [sys.executable, "-c", client.replace("duckdb.connect", "db = duckdb.connect") + "; os._exit(0)"], check=True
    )
    published.chmod(0o640)
    assert "left a WAL" in tiny.cli("doctor", code=1)
    assert "its changes were dropped" in tiny.night(2, SECOND)
    assert (tiny.sales, published.stat().st_mode & 0o777) == (1362, 0o640)
    published.chmod(0o600)
    for command in ("undo", "replay"):
        tiny.cli(command)
        assert (tiny.sales, published.stat().st_mode & 0o777) == (350, 0o600)


def test_a_writer_on_the_published_file_is_named(tiny):
    client = f"import duckdb; db = duckdb.connect({str(tiny.home / 'retail.duckdb')!r}); print(flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", client], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert "open for writing" in tiny.night(2, code=1) and "open for writing" in tiny.cli("doctor", code=1)
        writer.communicate(b"\n")


def test_a_failed_night_outlasts_other_batches_and_work(tiny):
    tiny.night(2, SALES="broken", SALES_2=[sale("y", "7", "1", 2, 20)], code=1)
    tiny.cli("backfill", write_zip(tiny.folder / "past.zip", {"SALES": [sale("h", "7", "1", -5, 4000)]}))
    shutil.rmtree(tiny.home / "work")
    tiny.cli("run", write_zip(tiny.folder / "RI_REPROCESS_DATA.zip", {"SALES": [sale("x", "7", "1", 2, 1)]}))
    assert (tiny.date, tiny.sales) == (day(2), 350 + 4000 + 1)


@pytest.mark.parametrize("step", ["restore", "tidy", "publish"])
def test_an_undo_that_is_stopped_and_run_again_takes_back_one_night(two, monkeypatch, step):
    def stop(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(DuckDbEngine, step, stop)
        two.cli("undo", code=1)
    if step == "restore":
        assert "`dayclose undo` again" in two.night(3, code=1)
    assert "`dayclose undo` again" in two.cli("export", two.folder / "out", code=1)
    assert f"Took back {day(2)}" in two.cli("undo")
    assert "Only the last night" in two.cli("undo", code=1)
    assert (two.date, two.sales) == (day(1), 350)


def test_an_undo_with_a_damaged_file_to_go_back_to_replays(two):
    (two.home / "undo" / "1.duckdb").write_bytes(b"")
    two.cli("undo")
    assert "Only the last night" in two.cli("undo", code=1)
    assert (two.date, two.sales) == (day(1), 350)


def test_a_crash_between_the_publish_and_the_index_loses_nothing(tiny, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Archive, "commit", lambda *arguments: sys.exit(1))
        tiny.cli("run", package := tiny.package(2, SECOND), code=1)
    assert "already loaded" in tiny.cli("run", package)
    assert Archive(tiny.home / "archive").head == 2


def test_a_replay_uses_each_package_or_refuses_it(two):
    history = write_zip(
        two.folder / "old.zip", SECOND | {"SALES": [sale("h", "7", "1", -5, 1)], "INVENTORY": HEADERS["INVENTORY"]}
    )
    for words in ([], ["--from", day(-5)], ["--from", day(2)]):
        assert "dayclose backfill" in two.cli("replay", *words, history, code=1)
    assert "dayclose backfill" in two.cli("replay", two.package(2, name="RAP_DATA_HIST.zip"), code=1)
    assert "outside the replay" in two.cli("replay", two.package(3), code=1)
    assert "had PRODUCT.csv, which its correction lacks" in two.cli("replay", two.package(2), code=1)
    assert two.sales == 1362
    two.cli("replay", two.package(2), "--force")
    assert two.sales == 350


@pytest.mark.parametrize("secret", ["postgresql://batch:S3cretPw9@localhost/rms", "batch/S3cretPw9@host:1521/rms"])
def test_a_login_given_as_a_package_is_shown_and_stored_nowhere(tiny, secret):
    output = "".join(tiny.cli(command, secret, code=1) for command in ("run", "load", "backfill", "replay", "check"))
    assert "--source" in output and "S3cretPw9" not in output
    assert [path for path in tiny.home.rglob("*") if path.is_file() and b"S3cretPw9" in path.read_bytes()] == []


def test_a_path_that_duckdb_cannot_write_to_is_refused_by_name(tiny):
    tiny.home = tiny.home.rename(tiny.folder / "what?")
    assert "has a ? in it" in tiny.night(2, code=1)


def test_a_stopped_undo_is_not_hidden_by_a_decision(two, monkeypatch):
    def stop(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(DuckDbEngine, "publish", stop)
        two.cli("undo", code=1)
    assert "`dayclose undo` again" in two.cli("rejects", "admit", code=1)
    two.cli("undo")
    assert two.date == day(1)


def test_a_backup_from_after_an_undo_is_caught_up_from_a_trimmed_archive(two, tmp_path):
    two.configure(archive_nights=1)
    two.night(3)
    two.cli("undo")
    backup = copy_home(two, tmp_path / "backup")
    two.night(3, SALES=ONE)
    put_back(backup, two)
    assert "older than its archive" in two.cli("export", tmp_path / "out", code=1)
    assert "Replayed 1 batches" in two.cli("replay")
    assert (two.date, two.sales) == (day(3), 1363)


def test_an_older_index_hides_no_night(two, tiny_first):
    shutil.copyfile(tiny_first.home / "archive" / "index.json", two.home / "archive" / "index.json")
    put_back(tiny_first, two)
    two.cli("replay")
    assert (two.date, two.sales) == (day(2), 1362)


def test_a_failed_night_outlasts_the_undo_and_rerun_of_the_one_before(two):
    two.night(3, SALES=[sale("x", "7", "1", 3, "one")], code=1)
    two.cli("undo")
    two.night(2, SECOND)
    two.cli("run", write_zip(two.folder / "RI_REPROCESS_DATA.zip", HEADERS | {"SALES": ONE}))
    assert (two.date, two.sales) == (day(3), 1363)


def test_publish_names_a_damaged_pending_night(tiny):
    tiny.cli("load", tiny.package(2, SECOND))
    (tiny.home / "pending" / f"night_{day(2)}" / "request.json").write_text("")
    assert "is damaged" in tiny.cli("publish", code=1)


def test_a_correction_that_is_run_again_stays_out_of_the_next_failed_night(tiny):
    bad, correction = [sale("x", "7", "1", 2, "one")], write_zip(tiny.folder / "RI_REPROCESS_DATA.zip", {"SALES": ONE})
    tiny.night(2, SALES=bad, code=1)
    tiny.cli("run", correction)
    tiny.night(3, SALES=bad, code=1)
    assert "already loaded" in tiny.cli("run", correction)
    assert (tiny.date, tiny.sales) == (day(2), 351)
    tiny.cli("run", correction, "--date", day(3))
    assert tiny.date == day(3)
