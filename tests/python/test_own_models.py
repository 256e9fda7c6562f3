"""A user's models are right or refused by name, and follow their edits."""

import json

import pytest

from shop import ITEMS, SECOND, day, sale, write

SALES = "{{ unapplied(ref('sales_as_was')) }} as sales"
ITEM = "inner join {{ ref('w_product_d') }} as items on sales.prod_wid = items.row_wid"
SUMS = "{{ sum_measures('sales') }}"
# For each model: its key, its SQL, and its `sls_amt` or `value` by that key after the two nights.
AGGREGATES = {
    "all_of_history": (
        "org_wid",
        "select org_wid, sum(sls_amt) as sls_amt from {{ ref('sales_as_was') }} group by 1",
        {1: 1327, 2: 20},
    ),
    "largest": ("org_wid", f"select org_wid, max(sls_amt) as value from {SALES} group by 1", {1: 1000, 2: 20}),
    "mean": ("org_wid", f"select org_wid, avg(sls_qty) as value from {SALES} group by 1", {1: 1, 2: 1}),
    "by_brand": ("brand_name", f"select brand_name, {SUMS} from {SALES} {ITEM} group by 1", {"new": 1347}),
    "by_promotion": (
        "promo_id",
        f"select promo_id, {SUMS} from {{{{ unapplied(ref('w_rtl_sls_trx_it_lc_dy_f')) }}}} as sales group by 1",
        {None: 1347},
    ),
    "by_period": (
        "mcal_period",
        f"select mcal_period, {SUMS} from {SALES} inner join {{{{ ref('w_mcal_day_d') }}}} using (day_dt) group by 1",
        {1: 1335, 2: 12},
    ),
    "last_day": (
        "last_day",
        f"select day(max(day_dt)) as last_day, {SUMS} from {SALES}",
        {day(3).day: 1347},
    ),
    "dashes": ("label", f"select '--' || brand_name as label, {SUMS} from {SALES} {ITEM} group by 1", {"--new": 1347}),
    "by_age": (
        "is_new",
        f"select day_dt = {{{{ tonight().date }}}} as is_new, {SUMS} from {SALES} group by 1",
        {False: 1335, True: 12},
    ),
    "as_is": (
        "subclass_wid",
        f"select subclass_wid, {SUMS} from {{{{ unapplied(ref('sales_as_is')) }}}} as sales group by 1",
        None,
    ),
}


def aggregate(key, sql, **config):
    return f"{{{{ config(unique_key=['{key}'], **{config}) }}}}\n{sql}"


@pytest.mark.scenario
def test_aggregates_that_cannot_be_added_to_are_still_right(mine):
    models = {f"models/aggregates/sales/{name}.sql": aggregate(*model[:2]) for name, model in AGGREGATES.items()}
    ranges = "{{ unapplied(ref('w_rtl_inv_it_lc_dy_f')) }} as ranges where to_dt = date '2100-01-01'"
    others = {
        "aggregates/inventory/held": aggregate(
            "one", f"select 1 as one, sum(inv_soh_qty) as inv_soh_qty from {ranges}"
        ),
        "marts/all_sales": f"select sum(sls_amt) as sls_amt from {SALES}",
        "marts/cost/items": "select max(brand_name) as brand_name from {{ ref('w_product_d') }} where row_wid > 0",
        "aggregates/receipt/received": aggregate(
            "one", "select 1 as one, count(*) as lines from {{ ref('receipt_as_is') }}"
        ),
    }
    write(mine.project, models | {f"models/{name}.sql": sql for name, sql in others.items()})
    mine.night(2, SECOND, PRODUCT=[row | {"BRAND_NAME": "old"} for row in ITEMS])
    mine.night(
        3, PRODUCT=[row | {"BRAND_NAME": "new"} for row in SECOND["PRODUCT"]], SALES=[sale("g", "7", "1", 3, 12)]
    )
    for name, (key, sql, totals) in AGGREGATES.items():
        found = mine.rows(f"select {key}, {'value' if 'as value' in sql else 'sls_amt'} from dw.{name}")
        assert sorted(found) == sorted(totals.items()) if totals else sorted(n for _, n in found) == [32, 1315], name
    held = mine.value("select sum(inv_soh_qty) from dw.w_rtl_inv_it_lc_g")
    found = "select inv_soh_qty, sls_amt, brand_name, lines from dw.held, dw.all_sales, dw.items, dw.received"
    assert mine.rows(found) == [(held, 1347, "new", 0)]
    whole = mine.rows("select table_name from ops.c_load_dates where batch_id = 3 and upkeep = 'whole'")
    assert {name for (name,) in whole} == {*AGGREGATES, "held", "received"} - {"by_promotion"}


def test_every_shipped_aggregate_takes_only_the_nights_changes(after_second):
    assert after_second.rows("select table_name from ops.c_load_dates where upkeep = 'whole'") == []


@pytest.mark.scenario
def test_a_model_that_would_be_wrong_or_is_broken_is_named_and_can_be_skipped(mine):
    models = {
        "aggregates/sales/tonight_alone": aggregate(
            "org_wid", f"select org_wid, {SUMS} from {{{{ ref('sales_as_was_changes') }}}} group by 1"
        ),
        "marts/broken": "select misspelt from {{ ref('w_product_d') }}",
        "marts/after_broken": "{{ config(materialized='table') }} select * from {{ ref('broken') }}",
        "marts/no_refs": "select sum(sls_amt) as sls_amt from dw.w_rtl_sls_dp_wk_a",
    }
    write(mine.project, {f"models/{name}.sql": sql for name, sql in models.items()})
    output = mine.night(2, SECOND, code=1)
    assert "tonight_alone reads only tonight's rows" in output and "--skip broken" in output

    mean = aggregate("org_wid", f"select org_wid, avg(sls_amt) as sls_amt from {SALES} group by 1")
    write(mine.project, {"models/aggregates/sales/tonight_alone.sql": mean})
    skips = ["--skip", "broken", "--reason", "broken"]
    assert "check_name tonight_alone" in mine.night(2, SECOND, *skips, code=1)
    output = mine.night(2, SECOND, *skips, "--skip", "tonight_alone")
    assert "after_broken is skipped" in output
    assert mine.value("select sls_amt from dw.no_refs") == 1335


@pytest.mark.scenario
def test_an_edit_rebuilds_the_model_and_what_reads_it_by_dbt_by_publish_and_by_a_night(mine):
    def edit(factor):
        macro = f"{{% macro factor() %}}{factor}{{% endmacro %}}"
        write(mine.project, {"macros/writes/factor.sql": macro})

    def totals():
        return mine.rows("""select (from dw.twice), (select sum(value) from dw.scaled),
            (select value from rdx.w_pds_scaled order by run_id desc limit 1)""")

    scaled = f"select org_wid, sum(sls_amt) * {{{{ factor() }}}} as value from {SALES} group by 1"
    models = {
        "models/aggregates/sales/scaled.sql": aggregate("org_wid", scaled, meta={"additive": True}),
        "models/marts/twice.sql": "select 2 * sum(value) as value from {{ ref('scaled') }}",
        "models/exports/w_pds_scaled.sql": "select value from {{ ref('twice') }}",
    }
    write(mine.project, models)
    edit(1)
    mine.cli("publish")
    assert totals() == [(660, 330, 660)]

    mine.cli("load", mine.package(2, SALES=[sale("d", "7", "1", 2, 10)]))
    mine.dbt("build")
    edit(2)
    assert "UNCHANGED" not in mine.dbt("run", "--select", "scaled+")
    edit(5)
    mine.dbt("build")
    edit(2)
    mine.cli("publish")
    assert totals() == [(1360, 680, 1360)]

    edit(3)
    write(
        mine.project,
        {"models/marts/twice.sql": "{{ config(incremental_strategy='view') }}" + models["models/marts/twice.sql"]},
    )
    mine.night(3)
    assert totals() == [(2040, 1020, 2040)]
    assert mine.value("select count(*) from dw.w_rtl_sls_trx_it_lc_dy_f where batch_id = 1") == 3
    assert "Nothing new" in mine.cli("publish")


@pytest.mark.scenario
def test_seeds_and_dbts_own_kinds_follow_edits_or_are_refused(mine):
    files = {
        "seeds/targets.csv": "item,target\n7,1\n",
        "models/plain.sql": "{{ config(materialized='table') }} select 1 as n",
        "models/exports/w_pds_n.sql": "select 1 as n",
    }
    write(mine.project, files)
    mine.cli("publish")
    changes = {
        "seeds/targets.csv": "item,target,more\n7,1,x\n",
        "models/own.sql": "{{ config(materialized='incremental') }} select 1 as n",
        "models/exports/w_pds_n.sql": "select 2.5 as n",
    }
    write(mine.project, changes)
    (mine.project / "models/plain.sql").unlink()
    output = mine.night(2, code=1)
    assert "w_pds_n stores n as INTEGER" in output and "own is materialized='incremental'" in output
    mine.night(2, {}, "--skip", "own", "--skip", "w_pds_n", "--reason", "refused")
    assert mine.rows("from dw.targets") == [(7, 1, "x")]
    assert not mine.rows("from duckdb_tables() where table_name = 'plain'")


def test_query_prints_a_table_csv_or_json(after_first):
    sql = "select '=1+1' as name, 2024 as year, sum(sls_amt) as amount, null as none from dw.w_rtl_sls_dp_wk_a;"
    assert after_first.cli("query", sql).split() == ["name", "year", "amount", "none", "=1+1", "2024", "330.0000"]
    assert after_first.cli("query", sql, "--format", "csv") == "name,year,amount,none\n'=1+1,2024,330.0000,\n"
    rows = json.loads(after_first.cli("query", sql, "--format", "json"))
    assert rows == [{"name": "=1+1", "year": 2024, "amount": 330, "none": None}]
    assert "first 1,000 rows" in after_first.cli("query", "from range(5000)")
    assert "misspelt" in after_first.cli("query", "select misspelt", code=1)
    assert "read-only" in after_first.cli("query", "delete from ops.batches", code=1)
