"""The project as users get it: installed, and documented."""

import os
import re
import subprocess
import sys
import zipfile

import pytest

from dayclose.cli import dayclose
from dayclose.core.home import Home
from dayclose.core.project import Project
from dayclose.core.settings import Operations, Settings
from dayclose.dbt.runner import Dbt
from shop import OPENING, ROOT, SECOND, STORES, sale, stock

MANUAL = "".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])


@pytest.mark.scenario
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
    manifest = Dbt(Project(ROOT), Home(after_first.home)).parse()
    nodes = {node.alias: node for node in manifest.nodes.values() if node.resource_type in ("model", "snapshot")}
    assert [name for name, node in nodes.items() if not node.description] == []
    assert [
        (table, column)
        for table, column in after_first.rows("select table_name, column_name from duckdb_columns()")
        if table in nodes and nodes[table].resource_type == "model"
        if not getattr(nodes[table].columns.get(column), "description", "")
    ] == []


def test_a_models_lineage_has_its_own_subject_and_the_tables_that_it_reads_back(after_first):
    manifest = Dbt(Project(ROOT), Home(after_first.home)).parse()

    def ancestors(id):
        parents = manifest.nodes[id].depends_on_nodes if id in manifest.nodes else []
        return set(parents).union(*map(ancestors, parents))

    lineage = ancestors("model.dayclose.inventory_open")
    assert {id for id in lineage if id.endswith("_screened")} == {"model.dayclose.inventory_screened"}
    assert {"source.dayclose.dw.inventory_open", "source.dayclose.ops.rejects"} <= lineage


def test_the_manual_names_every_command_setting_and_file():
    names = [f"dayclose {command}" for command in dayclose.commands] + list(vars(Settings()) | vars(Operations()))
    for table in Project(ROOT).tables:
        names += [table.csv or "", table.dat or ""]
        names += [", ".join(column.name.upper() for column in table.columns)]
    assert [name for name in names if name not in " ".join(MANUAL.replace("**", "").split())] == []


@pytest.mark.scenario
def test_the_manuals_examples_work_on_a_warehouse_that_holds_data(second, tmp_path):
    mine = tmp_path / "mine"
    second.cli("init", mine)
    for path, content in re.findall(r"```(?:sql|yaml)\n(?:--|#) (models/\S+)\n(.*?)```", MANUAL, re.S):
        (mine / path).parent.mkdir(exist_ok=True)
        (mine / path).write_text(content)
    for path, line, added in re.findall(r"^--- (\S+)\n (.*\n)\+(.*\n)", MANUAL, re.M):
        (mine / path).write_text((mine / path).read_text().replace(line, line + added, 1))
    second.night(
        3,
        {},
        *("--project", mine),
        PRODUCT=[row | {"COLOUR": "red"} for row in SECOND["PRODUCT"]],
        ORGANIZATION=[row | {"SELLING_AREA": 120} for row in STORES],
        SALES=[sale("x", "7", "2", 1, 2, SLS_COUPON_AMT_LCL=6), OPENING["SALES"][0]],
        INVENTORY=[stock("NA", "1", 3, 2, INV_RSV_QTY=1)],
        WASTE="ITEM,ORG_NUM,DAY_DT,WASTE_QTY,WASTE_COST_AMT_LCL\n7,2,20240128,1,8\nnew,2,20240128,1,8\n",
    )
    assert second.by_department("w_rtl_sls_cl_wk_a") == {"d1": 36, "d2": 1300}
    assert second.rows("select distinct colour from dw.w_product_d where row_wid > 0") == [("red",)]
    assert second.rows("select distinct colour from rdx.w_pds_product_d where run_id = 3") == [("red",)]
    assert second.rows("select distinct selling_area from rdx.w_pds_organization_d where run_id = 3") == [(120,)]
    assert second.by_department("w_rtl_sls_dp_wk_cur_a", "sls_coupon_amt") == {"d1": 3}
    assert second.rows("select sales_reg_retail, sls_coupon_amt from rdx.w_pds_sls_it_lc_wk_a where run_id = 3") == [
        (21, 3)
    ]
    assert second.by_department("w_rtl_inv_dp_wk_a", "inv_rsv_qty") == {"d2": 1}
    assert second.value("select waste_cost_amt from dw.w_rtl_waste_it_lc_dy_f") == 4
    assert ("WASTE", "held", "unknown_item", 1) in second.rejects
    assert second.rows("""select load_type, row_count from rdx.rap_intf_run_status
        where intf_name = 'W_PDS_BRAND_D'""") == [("full", 1)]
    second.cli("verify", "--project", mine)

    aggregate = mine / "models/aggregates/sales/w_rtl_sls_cl_wk_a.sql"
    aggregate.write_text(aggregate.read_text().replace("group by", "where sls_amt < 5 group by"))
    output = second.night(4, {}, "--project", mine, SALES=[sale("y", "7", "1", 4, 9)], code=1)
    assert "check_name w_rtl_sls_cl_wk_a" in output and "'reconciles': false" in output
    (mine / "models/exports/plain.sql").write_text("{{ config(materialized='table') }} select 1 as one")
    assert "plain is in models/exports, but would have no runs" in second.night(4, {}, "--project", mine, code=1)


def test_the_demo_keeps_out_of_a_real_warehouse(shop):
    assert "holds another warehouse" in shop.cli("demo", shop.folder / "demo", code=1)
