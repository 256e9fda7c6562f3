"""A retailer's own files, from `dayclose setup` to the views."""

import re
import shlex
import shutil
from contextlib import chdir
from datetime import date, timedelta

import pytest

import retailers
from shop import ROOT, Shop, write


def net_sales(shop):
    return dict(shop.rows("select day_dt, sum(net_sales) from rpt.daily_store_trading group by 1 having count(*) > 0"))


def edit_settings(shop, old, new):
    path = shop.home / "dayclose.toml"
    path.write_text(re.sub(old, new, path.read_text(), count=1))
    assert len([line for line in path.read_text().splitlines() if re.match(r"[\w[]", line)]) <= 25


def differences(shop, net):
    found = net_sales(shop)
    return {day for day in {*net, *found} if net.get(day, 0) != (found.get(day) or 0)}


@pytest.mark.scenario
def test_a_till_export_in_workbooks(empty):
    net = retailers.till(folder := empty.folder / "exports")
    assert f"{sum(net.values()):,}" in empty.cli("setup", folder, "--currency", "gbp")
    edit_settings(empty, '"months".*\nyear_starts = "01-01"', '"4-5-4"\nyear_starts = "02-01"')
    empty.cli("backfill", folder)
    net |= retailers.till(empty.folder / "next", date(2024, 2, 8), 1)
    empty.cli("run", empty.folder / "next" / "till_2024-02-08.xlsx")
    assert not differences(empty, net)
    assert empty.rows("select sum(basket_count), sum(ret_qty) > 0 from dw.w_rtl_sls_lc_dy_a") == [(60, True)]
    assert empty.value("select mcal_year from dw.w_mcal_day_d where day_dt = '2024-02-03'") == 2023
    assert empty.rows("select org_desc, curr_code from dw.w_int_org_d where row_wid > 0 order by 1") == [
        ("Bath", "GBP"),
        ("Leith", "GBP"),
    ]

    edit_settings(empty, "Gross - VAT", "Gross")
    empty.cli("replay")
    assert not differences(empty, net)
    empty.cli("verify")


@pytest.mark.scenario
def test_a_web_shops_order_lines_in_utc(empty):
    net = retailers.web_shop(folder := empty.folder / "exports")
    assert "DECIDE (timezone)" in empty.cli("setup", folder)
    assert 'timezone = "America/New_York"' in empty.cli("backfill", folder, code=1)
    edit_settings(empty, "# timezone.*", """timezone = "America/New_York"\nwhere = "Status = 'paid'\"""")
    assert "(left_out: " in empty.cli("backfill", folder)
    assert not differences(empty, net)
    months = empty.rows(
        "select distinct mcal_period from dw.w_mcal_day_d where day_dt between '2024-02-01' and '2024-02-29'"
    )
    assert months == [(2,)]

    # Nothing but its sales gives this night's date.
    lines = (folder / "orders_export.csv").read_text().splitlines()[
        0
    ] + "\n#900,{}T18:00:00Z,paid,W-new,New,,2,5.00,USD"
    write(empty.folder, {"today/orders_export.csv": lines.format(day := max(net) + timedelta(1))})
    empty.cli("run", empty.folder / "today")
    write(
        empty.folder,
        {
            "today/orders_export.csv": lines.format(day + timedelta(1))
            .replace("900", "901")
            .replace("W-new,New", "W-1,")
        },
    )
    assert "Reclassified" not in empty.cli("run", empty.folder / "today")
    net[day + timedelta(1)] = 10
    # An earlier year has an item of its own, and another name for one that is known.
    earlier = lines.format("2023-06-01") + "\n#1,2023-06-01T18:00:00Z,paid,W-old,Old,Gone,1,3.00,USD"
    write(empty.folder, {"earlier/orders_export.csv": earlier.replace("New", "Was")})
    empty.cli("backfill", empty.folder / "earlier", "--force")
    assert not differences(empty, net | {day: 10, date(2023, 6, 1): 13})
    assert empty.rows("select item_desc from dw.w_product_d where item in ('W-new', 'W-old') order by 1") == [
        ("New",),
        ("Old",),
    ]


@pytest.mark.scenario
def test_a_grocers_parquet_with_holes_in_its_hierarchy(empty):
    net = retailers.grocer(folder := empty.folder / "exports")
    empty.cli("setup", folder, "--currency", "EUR")
    edit_settings(empty, "saturday", "sunday")
    empty.cli("backfill", folder)
    assert not differences(empty, net)
    assert (
        empty.value("select count(*) from dw.w_product_d where regexp_full_match(item, '\\d+') and row_wid > 0") == 62
    )
    assert empty.value("select count(baskets) from rpt.weekly_store_trading where net_sales <> 0") == 0
    assert empty.value("select sum(sls_amt) from dw.w_rtl_sls_dp_wk_a") == sum(net.values())
    assert empty.value("select ly_fiscal_day_dt from dw.w_mcal_day_d where day_dt = '2024-01-15'") == date(2023, 1, 15)
    empty.cli("verify")


@pytest.mark.scenario
def test_the_readmes_example(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    block = next(block for block in (ROOT / "README.md").read_text().split("```") if "dayclose setup" in block)
    shop = Shop(tmp_path)
    with chdir(tmp_path):
        outputs = [
            shop.cli(*shlex.split(line, comments=True)[1:])
            for line in block.splitlines()
            if line.startswith("dayclose")
        ]
    assert "104.50" in outputs[0] and "104.5000" in outputs[-1]


def proposed(shop, files, *options):
    write(shop.folder / "exports", files)
    return shop.cli("setup", shop.folder / "exports", *options)


def test_setup_leaves_two_readings_open_and_keeps_the_settings_that_are_there(empty):
    empty.configure(customer="Ours")
    files = {"sales 1.csv": "Date;SKU;Qty;Amount\n01/02/2024;a;1;2,50\n", "notes.pdf": "", "staff.csv": "Who\nme\n"}
    output = proposed(empty, files)
    text = (empty.home / "dayclose.proposed.toml").read_text()
    assert '# dateformat = "DD/MM/YYYY"  # DECIDE' in text and '# currency = "USD"  # DECIDE' in text
    assert 'ignored_files = ["notes.pdf", "staff.csv"]' in text and 'match = "sales *.csv"' in text
    assert "2.50" in output and (empty.home / "dayclose.toml").read_text() == 'customer = "Ours"\n'


def test_setup_does_not_take_an_orders_total_for_a_lines(empty):
    rows = "".join(f"#{n},2024-01-05,{n * 3},s{line},Thing,{line},{n}\n" for n in range(1, 9) for line in (1, 2))
    header = "Name,Created at,Total,Lineitem sku,Lineitem name,Lineitem quantity,Lineitem price\n"
    output = proposed(empty, {"orders.csv": header + rows})
    assert "108.00" in output and "whole order's: Total" in output


LINE = "Date,SKU,Qty,Amount\n2024-03-13,a,1,{}\n"
SALES = {"sales.csv": LINE.format(30)}


@pytest.mark.parametrize(
    ("files", "net", "words"),
    [
        (SALES | {"stock.csv": "Date,SKU,On hand,Value\n2024-03-13,a,5,500\n"}, 30, "[files.INVENTORY]"),
        (SALES | {"purchase_orders.csv": LINE.format(500)}, 30, 'ignored_files = ["purchase_orders.csv"]'),
        (SALES | {"returns.csv": LINE.format(10)}, 20, "each row is a return"),
        (SALES | {"stock_01-03-2024.csv": "SKU,On hand\na,5\n"}, 30, "DECIDE (dateformat)"),
        ({"a.csv": "Date,SKU,Qty,Gross,VAT %\n2024-03-13,a,1,6,20\n"}, 6, "Not used: VAT %"),
        ({"a.csv": "Date,SKU,Type,Amount\n2024-03-13,a,Sale,30\n2024-03-13,a,Refund,10\n"}, 20, "in ('Refund')"),
        ({"leeds_2024-03.csv": LINE.format(4) + "2024-03-14,a,1,1", "york_2024-03.csv": LINE.format(4)}, 9, "'york'"),
        ({"jan.csv": LINE.format(4) + "2024-03-14,a,1,1", "feb.csv": LINE.format(4)}, 5, "That counts once"),
        (
            {"a.csv": "Date,Store,SKU,Amount\n2024-03-13,York,a,3\n", "b.csv": "Store ID,Store Name\n1,York\n"},
            3,
            'ORG_NUM = "Store Name"',
        ),
    ],
)
def test_setup_does_not_take_other_things_for_sales(empty, files, net, words):
    output = proposed(empty, files, "--currency", "USD")
    assert words in output and re.search(rf"Net sales.*\n.*\n.* {net}\.00 +USD", output), output


def test_setup_says_what_it_found_if_nothing_is_sales(empty):
    write(empty.folder / "exports", {"a.csv": "Foo,Bar\n1,2\n"})
    assert "Its columns are Foo, Bar" in empty.cli("setup", empty.folder / "exports", code=1)
