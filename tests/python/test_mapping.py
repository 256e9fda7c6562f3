"""Mappings, Parquet, workbooks and the generated calendar, through the reader that every command shares."""

import tomllib
from datetime import date, datetime, timedelta
from decimal import Decimal

import msgspec
import pytest
import xlsxwriter

from dayclose.core.errors import Refusal
from dayclose.core.project import Project
from dayclose.core.settings import Calendar, Settings
from dayclose.core.sql import connect
from dayclose.ingest import calendars
from dayclose.ingest.delivery import Delivery
from dayclose.ingest.intake import SCHEMA, Intake
from dayclose.ingest.package import Package
from retailers import write_parquet, write_workbook

PROJECT = Project()
SALES = {
    "match": "till.*",
    "ITEM": "SKU",
    "ORG_NUM": "'web'",
    "DAY_DT": "Sold at",
    "SLS_QTY": "Qty",
    "SLS_AMT_LCL": "Gross - VAT",
}
HEADER = ["SKU", "Sold at", "Qty", "Gross", "VAT"]
DAY = date(2024, 1, 26)


def read(path, mapping=SALES, limit=100, **more):
    """Each row's item, day and amount, and the words of the findings."""
    settings = Settings(files={"SALES": mapping | more} if mapping else {}, max_unpacked_gb=limit)
    (folder := path.parent / "unpacked").mkdir(exist_ok=True)
    with connect() as db:
        db.execute(SCHEMA)
        received = Intake(db, [], folder).read(Delivery([Package(path)], PROJECT, settings, folder))
        rows = db.rows(
            f"select item, day_dt, sls_amt_lcl from ({received.query(PROJECT.table_of('SALES'))}) order by row_id"
        )
    return rows, "\n".join(f"{finding['rule_id']} {finding['examples']}" for finding in received.findings)


def csv(folder, *lines):
    (folder / "till.csv").write_text("\n".join([";".join(HEADER), *lines]))
    return folder / "till.csv"


def test_an_expression_reads_numbers_and_dates_as_the_file_spells_them(tmp_path):
    path = csv(tmp_path, "007;26.01.2024;1;1.200,50;0,50", "b;25.01.2024;1;€3,00;", "c;27.01.2024;1;9,00;0")
    rows, words = read(path, where="\"Sold at\" < '2024-01-27' and Qty > 0")
    assert rows == [("007", DAY, 1200), ("b", DAY - timedelta(1), 3)]
    assert words == "left_out till.csv: 1"


def test_a_row_that_cannot_be_read_has_its_line_though_a_where_would_judge_it(tmp_path):
    path = csv(tmp_path, "a;2024-01-26;1;2;0", "b;2024-01-26;many;2;0", "c;2024-01-26;1;two;0")
    words = read(path, where="Qty > 0")[1]
    assert "till.csv line 3: Qty 'many'" in words and "till.csv line 4: Gross 'two'" in words


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("Gros", "needs the column Gros, which it lacks. Did you mean Gross?"),
        ("Gross - Tax paid", "needs double quotes"),
        ("(select 1)", "only its own row"),
        ("sum(Gross)", "only its own row"),
        ("row_number() over ()", "only its own row"),
        ("length(getenv('HOME'))", "only its own row"),
        ("length(current_setting('home_directory'))", "only its own row"),
        ("random()", "only its own row"),
        ("1; select 2", "needs the column"),
    ],
)
def test_a_value_is_a_column_or_an_expression_over_its_row(tmp_path, value, words):
    rows, found = read(csv(tmp_path, "a;2024-01-26;1;2;0"), SLS_AMT_LCL=value)
    assert not rows and words in found


@pytest.mark.parametrize(
    ("where", "kept", "words"),
    [
        ("not VAT", "b", ""),
        ("VAT is not true", "b", ""),
        ("Gross::decimal <> Qty", "b", ""),
        ("Gross <> Qty", "", "Say what two columns are compared as"),
        ("\"Sold at\" > '02/03/2024'", "", "would be compared as a text"),
        ("SKU", "", "SKU 'a' is not one of Y"),
        ("Qty + 1", "", "must be true or false"),
    ],
)
def test_a_condition_is_typed_or_refused(tmp_path, where, kept, words):
    path = csv(tmp_path, "a;2024-01-26;10;10.00;yes", "b;2024-01-26;1;2;")
    rows, found = read(path, where=where, SLS_AMT_LCL="Gross")
    assert "".join(row[0] for row in rows) == kept and words in found


def test_a_merged_amount_counts_once_and_is_refused_in_an_expression(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "till.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([HEADER, ["a", "2024-01-26", 1], ["b", "2024-01-26", 1]]):
            sheet.write_row(number, 0, row)
        sheet.merge_range("D2:D3", "£10.00")
    assert [row[2] for row in read(path, SLS_AMT_LCL="Gross")[0]] == [10, None]
    assert "row 3: has Gross merged" in read(path)[1]


def test_a_night_refuses_sheets_that_repeat_a_day(tmp_path):
    rows = [["a", DAY - timedelta(n), 1, 2, 0] for n in range(3)]
    write_workbook(path := tmp_path / "till.xlsx", One=[HEADER, *rows[:2]], Two=[HEADER, *rows[1:]])
    assert "identical_parts Another has all that till.xlsx sheet Two has of 2024-01-25" in read(path, sheet="*")[1]


def test_parquet_values_stay_exact(tmp_path):
    columns = "sls_trx_id bigint, item double, org_num text, day_dt timestamp, sls_qty int, sls_amt_lcl double"
    amounts = [1.00005, 0.1 + 0.2, -2.67455, 123456789012.3]
    write_parquet(path := tmp_path / "SALES.parquet", columns, [(1, 10.0, "1", DAY, 1, n) for n in amounts])
    assert read(path, None) == ([("10", DAY, Decimal(n)) for n in ("1.0001", "0.3", "-2.6746", "123456789012.3")], "")
    write_parquet(path, columns, [(1, 1, "1", DAY, 1, 1), (1, 1, None, DAY, 1, 1), (1, 1, "1", DAY, 1, float("inf"))])
    words = read(path, None)[1]
    assert "SALES.parquet row 2: ORG_NUM is empty" in words and "row 3: SLS_AMT_LCL 'inf'" in words


def test_a_workbook_with_a_title_formulas_and_merged_cells(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "till.xlsx", {"default_date_format": "d mmm"}) as book:
        sheet = book.add_worksheet("Week")
        sheet.merge_range("A1:E1", "Till report")
        sheet.merge_range("D2:E2", "Money")
        sheet.write_row("A3", HEADER)
        sheet.merge_range("B4:B5", datetime(2024, 1, 26, 23, 59), book.add_format({"num_format": "d mmm"}))
        for row, sku in ((4, 1.125), (5, "007")):
            sheet.write(f"A{row}", sku)
            sheet.write_row(f"C{row}", [1, 1.234])
            sheet.write_formula(f"E{row}", f"=D{row}-1", None, 0.234)
    assert read(path) == ([("1.125", DAY, 1), ("007", DAY, 1)], "")


def test_a_cell_with_an_error_is_no_zero(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "till.xlsx") as book:
        sheet = book.add_worksheet("Week")
        sheet.write_row("A1", HEADER)
        sheet.write_row("A2", ["a", "2024-01-26", 1, 5])
        sheet.write_formula("E2", "=1/0", None, "#DIV/0!")
    assert "till.xlsx sheet Week row 2: VAT '#DIV/0!'" in read(path)[1]


def test_several_sheets_with_the_columns_need_a_choice(tmp_path):
    sheets = {name: [HEADER, [name, DAY, 1, 2, 0]] for name in ("Jan", "Feb")}
    write_workbook(path := tmp_path / "till.xlsx", Notes=[["Nothing"]], **sheets)
    assert "several sheets: Jan, Feb" in read(path)[1]
    assert read(path, sheet="feb")[0] == [("Feb", DAY, 2)]
    assert len(read(path, sheet="*")[0]) == 2
    assert "It has Notes, Jan, Feb" in read(path, sheet="Mar")[1]


def test_other_formats_and_packed_sizes_are_refused(tmp_path):
    (tmp_path / "till.xls").write_text("old")
    with pytest.raises(Refusal, match="Parquet or xlsx"):
        read(tmp_path / "till.xls")
    write_workbook(path := tmp_path / "till.xlsx", Week=[HEADER, *[["a", DAY, 1, 2, 0]] * 3000])
    with pytest.raises(Refusal, match="max_unpacked_gb"):
        read(path, limit=path.stat().st_size * 2 / 1e9)


def test_the_manuals_settings_are_valid():
    text = (PROJECT.root / "docs" / "own-files.md").read_text().split("```toml")[1].partition("```")[0]
    assert msgspec.convert(tomllib.loads(text), Settings).calendar.periods == "4-5-4"


# The first day and the weeks of each year of the National Retail Federation's 4-5-4 calendar.
NRF = {
    2012: ("2012-01-29", 53),
    2016: ("2016-01-31", 52),
    2017: ("2017-01-29", 53),
    2018: ("2018-02-04", 52),
    2022: ("2022-01-30", 52),
    2023: ("2023-01-29", 53),
    2024: ("2024-02-04", 52),
    2025: ("2025-02-02", 52),
    2028: ("2028-01-30", 53),
}


def weeks_of(periods):
    return [((row["mcal_period_end_dt"] - row["mcal_period_st_dt"]).days + 1) / 7 for row in periods]


@pytest.mark.parametrize("year", NRF)
def test_4_5_4_is_the_nrf_calendar(year):
    periods, (first, weeks) = calendars.periods(Calendar("4-5-4", "02-01", "saturday"), year), NRF[year]
    assert str(periods[0]["mcal_period_st_dt"]) == first
    assert weeks_of(periods) == [4, 5, 4] * 3 + [4, 5, weeks - 48]


@pytest.mark.parametrize("pattern", ["4-5-4", "4-4-5", "5-4-4", "13x4", "months"])
@pytest.mark.parametrize("start", ["01-01", "04-01", "12-01"])
def test_a_calendar_has_no_gap_and_reaches_a_year_each_way(pattern, start):
    periods = calendars.covering(Calendar(pattern, start, "sunday"), date(2019, 12, 31), date(2027, 1, 1))
    starts, ends = ([row[f"mcal_period_{end}_dt"] for row in periods] for end in ("st", "end"))
    assert starts[1:] == [end + timedelta(1) for end in ends[:-1]]
    assert starts[0] < date(2019, 1, 2) and ends[-1] > date(2027, 12, 30)
    assert all(day.day == 1 if pattern == "months" else day.weekday() == 0 for day in starts)
