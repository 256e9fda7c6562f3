"""A user's models are right or refused by name, and follow their edits."""

import json

import pytest

from shop import ITEMS, SECOND, sale, write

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
    write(mine.project, models)
    mine.night(2, SECOND, PRODUCT=[row | {"BRAND_NAME": "old"} for row in ITEMS])
    mine.night(
        3, PRODUCT=[row | {"BRAND_NAME": "new"} for row in SECOND["PRODUCT"]], SALES=[sale("g", "7", "1", 3, 12)]
    )
    for name, (key, sql, totals) in AGGREGATES.items():
        found = mine.rows(f"select {key}, {'value' if 'as value' in sql else 'sls_amt'} from dw.{name}")
        assert sorted(found) == sorted(totals.items()) if totals else sorted(n for _, n in found) == [32, 1315], name
    whole = mine.rows("select table_name from ops.c_load_dates where batch_id = 3 and upkeep = 'whole'")
    assert {name for (name,) in whole} == set(AGGREGATES) - {"by_promotion"}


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
        write(mine.project, {"macros/factor.sql": macro})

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


def test_query_prints_a_table_csv_or_json(after_first):
    sql = "select '=1+1' as name, 2024 as year, sum(sls_amt) as amount, null as none from dw.w_rtl_sls_dp_wk_a;"
    assert after_first.cli("query", sql).split() == ["name", "year", "amount", "none", "=1+1", "2024", "330.0000"]
    assert after_first.cli("query", sql, "--format", "csv") == "name,year,amount,none\n'=1+1,2024,330.0000,\n"
    rows = json.loads(after_first.cli("query", sql, "--format", "json"))
    assert rows == [{"name": "=1+1", "year": 2024, "amount": 330, "none": None}]
    assert "first 1,000 rows" in after_first.cli("query", "from range(5000)")
    assert "misspelt" in after_first.cli("query", "select misspelt", code=1)
    assert "read-only" in after_first.cli("query", "delete from ops.batches", code=1)
