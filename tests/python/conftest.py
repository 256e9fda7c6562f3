import gc
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from shop import OPENING, ROOT, SECOND, Shop, copy_home

# As the command does.
gc.set_threshold(200_000, 50, 100)


@pytest.fixture(scope="session")
def shared(tmp_path_factory, worker_id):
    """Makes a folder once for all of the test processes."""
    base = tmp_path_factory.getbasetemp()
    base = base if worker_id == "master" else base.parent

    def made_once(name, make):
        with FileLock(base / f"{name}.lock"):
            if not (base / f"{name}.done").exists():
                shutil.rmtree(base / name, ignore_errors=True)
                make(base / name)
                (base / f"{name}.done").touch()
        return base / name

    return made_once


@pytest.fixture(scope="session")
def after_first(shared):
    """Shared, so only for reading."""
    return Shop(shared("first", lambda folder: Shop(folder).night(1, OPENING)))


@pytest.fixture(scope="session")
def after_second(shared, after_first):
    """Shared, so only for reading."""

    def make(folder):
        output = copy_home(after_first, folder).night(2, SECOND)
        (folder / "output").write_text(output)

    shop = Shop(shared("second", make))
    shop.output = (shop.folder / "output").read_text()
    return shop


@pytest.fixture
def empty(tmp_path):
    return Shop(tmp_path / "empty")


@pytest.fixture
def shop(after_first, tmp_path):
    """A home that has run the opening night."""
    return copy_home(after_first, tmp_path / "shop")


@pytest.fixture
def mine(shop):
    """That home, with a new project of the user's own."""
    shop.cli("init", shop.folder / "mine")
    shop.project = shop.folder / "mine"
    return shop


@pytest.fixture
def second(after_second, tmp_path):
    """A home that has run two nights."""
    return copy_home(after_second, tmp_path / "second")


@pytest.fixture(scope="session")
def tiny_first(shared):
    def make(folder):
        project = shutil.copytree(Path(__file__).parent / "tiny", folder / "project")
        for part in ("macros", "models/staging"):
            shutil.copytree(ROOT / part, project / part, dirs_exist_ok=True)
        (project / "seeds").mkdir()
        for part in ("profiles.yml", "seeds/validation_rules.csv"):
            shutil.copyfile(ROOT / part, project / part)
        Shop(folder, project).night(1, OPENING)

    folder = shared("tiny", make)
    return Shop(folder, folder / "project")


@pytest.fixture
def tiny(tiny_first, tmp_path):
    """The opening night on the tiny project, whose sales are just the amounts as they were sent: 350."""
    return copy_home(tiny_first, tmp_path / "tiny")
