"""The project as users get it: installed, and documented."""

import os
import re
import subprocess
import sys
import zipfile

from dayclose.cli import dayclose
from dayclose.dbt_run import Dbt
from dayclose.home import Home
from dayclose.project import Project
from dayclose.settings import Settings
from shop import ROOT, sale

MANUAL = "".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])


def test_the_wheel_runs_the_demo_anywhere_and_writes_nothing_into_itself(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    site = tmp_path / "site"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(site)
    before = sorted(site.rglob("*"))

    def installed(*words):
        command = [sys.executable, "-B", "-m", "dayclose", *words]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True)

    output = installed("demo", "--nights", "3")
    assert all(words in output for words in ("unknown_item", "Reclassified: 1 at item level", "As-was", "Pantry"))
    installed("init", "mine")
    assert len(Project(tmp_path / "mine").files()) == len(Project(ROOT).files())
    assert sorted(site.rglob("*")) == before


def test_every_model_and_public_column_is_described(after_first):
    nodes = {node.alias: node for node in Dbt(Project(ROOT), Home(after_first.home)).nightly_nodes()}
    assert [name for name, node in nodes.items() if not node.description] == []
    assert [
        (table, column)
        for table, column in after_first.rows("select table_name, column_name from duckdb_columns()")
        if table in nodes and nodes[table].resource_type == "model"
        if not getattr(nodes[table].columns.get(column), "description", "")
    ] == []


def test_the_manual_names_every_command_setting_and_file():
    names = [f"dayclose {command}" for command in dayclose.commands] + list(Settings.__dataclass_fields__)
    for table in Project(ROOT).tables:
        names += [table.csv or "", table.dat or ""]
        names += [", ".join(column.name.upper() for column in table.columns)]
    assert [name for name in names if name not in " ".join(MANUAL.replace("**", "").split())] == []


def test_the_manuals_new_aggregate_fills_itself_from_history(second, tmp_path):
    second.cli("init", tmp_path / "mine")
    for path, sql in re.findall(r"```sql\n-- (models/\S+)\n(.*?)```", MANUAL, re.S):
        (tmp_path / "mine" / path).write_text(sql)
    second.night(3, {}, "--project", tmp_path / "mine", SALES=[sale("x", "7", "1", 3, 1)])
    assert second.by_department("w_rtl_sls_cl_wk_a") == {"d1": 36, "d2": 1300}
