"""Files as people save them. Each goes through the reader alone, and its values or its message are checked."""

from datetime import date
from decimal import Decimal

import pytest

from dayclose.batch.stage import fill
from dayclose.core.project import Project
from dayclose.core.settings import Settings
from dayclose.core.sql import connect
from dayclose.ingest.delivery import Delivery
from dayclose.ingest.intake import Intake
from dayclose.ingest.package import Package
from dayclose.warehouse.records import Published
from shop import ROOT, write_zip

PROJECT = Project(ROOT)
HEADER = "SLS_TRX_ID,ITEM,ORG_NUM,DAY_DT,SLS_QTY,SLS_AMT_LCL,PROMO_ID\n"
FIRST, LAST = "t1,007,1,20240126,2,1234.5,\n", "t2,NA,1,20240103,-1,-0.25,é\n"
CLEAN = HEADER + FIRST + LAST
VALUES = [
    ("t1", "007", "1", date(2024, 1, 26), 2, Decimal("1234.5"), None),
    ("t2", "NA", "1", date(2024, 1, 3), -1, Decimal("-0.25"), "é"),
]
SEMICOLONS = CLEAN.replace(",", ";")


def dated(first, last):
    return CLEAN.replace("20240126", first).replace("20240103", last)


FORMS = {
    "clean": CLEAN,
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": HEADER + FIRST.replace("\n", "\r\n") + LAST,
    "no last newline": CLEAN.rstrip(),
    "blank rows": "\n" + HEADER + "\n" + FIRST + "  \n" + LAST + "\n\n",
    "rows of separators": HEADER + ",,,,,,\n" + FIRST + ",,\n,,,,,,,,,,\n" + LAST,
    "title": "Sales by item, 26 January\nRun 17,,,,,,\n\n" + CLEAN,
    "title with a quote": 'Sales of 12" pans\n' + CLEAN,
    "quoted title": '"Sales\nby item"\n' + CLEAN,
    "semicolons": "sep=;\n" + SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "names": " sls trx id ,Item,OrgNum,day-dt,Sls_Qty,SLS AMT LCL,promo_id\n" + FIRST + LAST,
    "padding": CLEAN.replace(",", " ,  ").replace("007", "\t007\u00a0"),
    "all quoted": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "padded quotes": CLEAN.replace("007", '  "007"  '),
    "separators at the end": CLEAN.replace("\n", ",,\n"),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1234.5", '"1234,5"').replace("-0.25", '"-0,25"'),
    "grouped by commas": CLEAN.replace("1234.5", '"1,234.50"'),
    "grouped by points": SEMICOLONS.replace("1234.5", "1.234,50").replace("0.25", "0,25"),
    "grouped by spaces": SEMICOLONS.replace("1234.5", "1\u202f234,5").replace("0.25", "0,25"),
    "grouped by apostrophes": CLEAN.replace("1234.5", "1'234.5"),
    "accountants' negatives": CLEAN.replace("-0.25", "(0.25)").replace(",-1,", ",1-,"),
    "ISO dates": dated("2024-01-26", "2024-01-03"),
    "month names": dated("26-JAN-2024", "3 January 2024"),
    "dates with a time": dated("2024-01-26T23:59:59Z", "2024/01/03 0:00"),
    "compact times": dated("20240126235959", "20240103 07:15:00.123"),
    "day first": dated("26/01/2024", "03/01/2024"),
    "month first": dated("1/26/2024 11:30 PM", "1/3/2024"),
}


@pytest.fixture
def stage(tmp_path):
    def read(files, columns=HEADER, table="w_rtl_sls_trx_it_lc_dy_fts"):
        package = Package(write_zip(tmp_path / "night.zip", files))
        with connect() as db:
            delivery = Delivery([package], PROJECT, Settings(), tmp_path)
            published = Published(batch_id=1, currency="USD")
            received, _ = fill(db, PROJECT, published, lambda db: Intake(db, [], tmp_path).read(delivery), [])
            findings = "\n".join(f"{finding['rule_id']}: {finding['examples']}" for finding in received.findings)
            return db.rows(f"select {columns} from stg.{table} order by row_id"), findings

    return read


@pytest.mark.parametrize("form", FORMS)
def test_an_ordinary_form_gives_the_clean_values(stage, form):
    assert stage({"SALES": FORMS[form]}) == (VALUES, "")


def test_a_zipped_folder_with_litter_and_odd_names(stage):
    files = {"night/ sales .CSV": CLEAN, "__MACOSX/night/._sales.csv": "x", "night/.DS_Store": "x", "Thumbs.db": "x"}
    assert stage(files) == (VALUES, "")


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_quoted_newlines_and_quotes(stage, end):
    rows, findings = stage({"SALES": HEADER + FIRST.replace(",\n", ',"a\n""b"", c"' + end) + LAST})
    assert ([row[-1] for row in rows], findings) == (['a\n"b", c', "é"], "")


def test_every_form_as_a_part_of_one_file(stage):
    parts = {f"SALES_{n}": form.replace("t1", f"a{n}") for n, form in enumerate(FORMS.values())}
    rows, findings = stage(parts, "sls_amt_lcl")
    assert (sum(amount for (amount,) in rows), findings) == (len(FORMS) * Decimal("1234.25"), "")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("t,7,1,20240126,1,5,,x", "has 8 fields, not 7"),
        ("t,7,1,20240126,1,1,234.5,", "has 8 fields, not 7"),
        ("t,7,1,20240126,1,5", "has 6 fields, not 7"),
        ("t,7,1,2024111,1,5,", "DAY_DT '2024111' is not a date"),
        ("t,7,1,20240230,1,5,", "DAY_DT '20240230' is not a date"),
        ("t,7,1,26-01-11,1,5,", "#DATEFORMAT# in SALES.csv.ctx"),
        ("t,7,1,infinity,1,5,", "is not a date"),
        ("t,7,1,03/04/2024,1,5,", "'03/04/2024' has two readings. Say which in SALES.csv.ctx: #DATEFORMAT#"),
        ('t,7,1,20240126,1,"1,234",', "'1,234' has two readings. Say which in SALES.csv.ctx: #DECIMALSEPARATOR#"),
        ("t,7,1,20240126,1_000,5,", "SLS_QTY '1_000' is not a number"),
        ("t,7,1,20240126,1,NaN,", "'NaN' is not a number"),
        ("t,7,1,20240126,1,100000000000000,", "is too large for DECIMAL(18,4)"),
        ('t,7,1,20240126,1,"1,5",', "'1,5' has another decimal mark"),
        ("t,1.23457E+12,1,20240126,1,5,", "ITEM '1.23457E+12' is an id that a spreadsheet"),
        ("t, ,1,20240126,1,5,", "ITEM is empty"),
        ('t,"7"x,1,20240126,1,5,', "has a stray quote"),
        ('t,"7,1,20240126,1,5,', "opens a quote that is never closed"),
    ],
)
def test_a_malformed_row_is_named_with_its_line(stage, row, words):
    _, findings = stage({"SALES": "Title\n" + HEADER + FIRST.replace(",\n", ',"x\ny"\n') + "\n" + row + "\n" + LAST})
    assert findings.startswith(("malformed_rows: SALES.csv line 6: ", "unreadable_file: SALES.csv line 6 "))
    assert words in findings


@pytest.mark.parametrize("row", ["t,7,1,20240126,1,5,,\n", "t,7,1,20240126,1,5\n"])
def test_a_wrong_field_count_deep_in_a_large_file(stage, row):
    _, findings = stage({"SALES": HEADER + FIRST * 150_000 + row + LAST * 1000})
    assert findings.startswith("malformed_rows: SALES.csv line 150002: has ")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.encode("cp1252"), "line 3 is not UTF-8 text: '...#CHARACTERSET#"),
        (CLEAN.encode("utf-16"), "line 1 is not UTF-8 text...#CHARACTERSET#"),
        ("", "is empty"),
        (FIRST + LAST, "has no header"),
        (FIRST + CLEAN, "line 1 looks like a row of data"),
        (CLEAN + HEADER, "line 4: "),
        (CLEAN.replace("PROMO_ID", "RET_AMT"), "did you mean RET_AMT_LCL?"),
        (CLEAN.replace("PROMO_ID", "RETURN_QTY"), "did you mean RET_QTY?"),
        (CLEAN.replace("PROMO_ID", "Item"), "ITEM stands twice"),
        (CLEAN.replace("DAY_DT", "WHEN"), "DAY_DT is missing"),
        (CLEAN.replace("PROMO_ID", "RTL_TYPE_CODE"), "RTL_TYPE_CODE 'é' is not one of R, P, C"),
        (CLEAN.replace("PROMO_ID", "CASHIER_ID"), "unknown_columns: CASHIER_ID"),
        (CLEAN.replace("PROMO_ID", ""), "line 3: has a value past the last named column"),
        (CLEAN + "x" * 1_100_000 + "\n", "line 4 is over 1,000,000 characters"),
    ],
    ids=range(14),
)
def test_a_file_that_cannot_be_taken_as_it_is_says_why(stage, content, words):
    _, findings = stage({"SALES": content})
    assert all(part in findings for part in words.split("...")), findings


COLUMNS = "#COLUMNLIST#\n" + HEADER.replace(",", "\n")


@pytest.mark.parametrize(
    ("content", "context"),
    [
        (dated("26/01/24", "03/01/24"), "#TABLE#W_RTL_SLS_TRX_IT_LC_DY_FTS#\n#DATEFORMAT#DD/MM/YY#"),
        (dated("26012024", "03012024"), "#DATEFORMAT#DDMMYYYY"),
        (CLEAN.encode("cp1252"), "#CHARACTERSET#windows-1252#\r\n#RECORDDELIMITER#\\n#\r\n#TRUNCATECOL#false#"),
        (CLEAN.encode("utf-16"), "#CHARACTERSET#UTF-16"),
        (CLEAN.replace(",", "#"), "#DELIMITER###"),
        (SEMICOLONS.replace("1234.5", "1.234,500").replace("0.25", "0,250"), "#DELIMITER#;#\n#DECIMALSEPARATOR#,#"),
        (FIRST + LAST, COLUMNS),
        (CLEAN, "#SKIPHEADERS#1#\n" + COLUMNS),
        ("a,b,c,d,e,f,g\n" + FIRST + LAST, "#SKIPHEADERS#1#\n" + COLUMNS),
    ],
    ids=range(9),
)
def test_a_context_file_settles_how_to_read(stage, content, context):
    assert stage({"SALES": content, "SALES.csv.ctx": context}) == (VALUES, "")


@pytest.mark.parametrize(
    ("content", "context", "words"),
    [
        (CLEAN.replace("ITEM,ORG_NUM", "ORG_NUM,ITEM"), COLUMNS, "gives another order"),
        (FIRST + LAST, "#SKIPHEADERS#1#\n" + COLUMNS, "line 1 looks like a row of data"),
        (CLEAN, "#DELIMETER#,#", "SALES.csv.ctx line 1"),
        (CLEAN, "#MODE#FULL#", "expected APPEND or REPLACE"),
        (CLEAN, "#TABLE#W_PRODUCT_DTS#", "expected the table W_RTL_SLS"),
        (CLEAN + "\n", "#IGNOREBLANKLINES#false#", "line 4: is blank"),
        (CLEAN + "x\ny\n", "#REJECTLIMIT#1#", "malformed_rows"),
        (CLEAN + "x\n", "#REJECTLIMIT#1#", "rejected_rows"),
        (CLEAN + "x\n", "#REJECTLIMIT#1#\n#MODE#REPLACE#", "No reject limit applies"),
        (dated("03/04/2024", "20240103"), "#REJECTLIMIT#9#", "malformed_rows"),
    ],
    ids=range(10),
)
def test_a_context_file_that_does_not_fit_says_why(stage, content, context, words):
    assert words in stage({"SALES": content, "SALES.csv.ctx": context})[1]


def test_trimming_can_be_turned_off(stage):
    rows, _ = stage({"SALES": CLEAN.replace("007", "007 "), "SALES.csv.ctx": "#TRIMSPACES#notrim#"})
    assert rows[0][1] == "007 "


def test_a_dat_file_has_no_header_and_no_quoting(stage):
    rows = (
        't1|007|1|2024-01-26;00:00:00||2|1234.5|||||||||||||\nt2|NA|1|2024-01-03;00:00:00|P|-1|-0.25||||||||||||"é|\n'
    )
    assert stage({"W_RTL_SLS_TRX_IT_LC_DY_FS.dat": rows}) == ([VALUES[0], (*VALUES[1][:-1], '"é')], "")


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"SALES_1": CLEAN, "SALES_2": CLEAN}, "identical_parts: SALES_1.csv and SALES_2.csv"),
        ({"SALES": CLEAN, "W_RTL_SLS_TRX_IT_LC_DY_FS.dat": ""}, "two_routes"),
        ({"PRODUCT": "ITEM\n1\n", "W_PROD_CAT_DHS.dat": ""}, "two_routes"),
        ({"SALE": CLEAN}, "unknown_file: SALE.csv"),
        ({"PRODUCT": "ITEM\n"}, "empty_master"),
    ],
)
def test_files_that_do_not_make_a_night(stage, files, words):
    assert words in stage(files)[1]
