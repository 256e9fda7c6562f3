"""Three made-up retailers' own exports. Each writes its files, and returns its net sales by day."""

import random
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

import duckdb
import xlsxwriter


def write_workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yyyy hh:mm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


def write_parquet(path, columns, rows):
    with duckdb.connect() as db:
        db.execute(f"create table sent ({columns})")
        db.executemany(f"insert into sent values ({', '.join('?' * len(rows[0]))})", rows)
        db.execute(f"copy sent to '{path}'")


def till(folder, first=date(2024, 1, 25), days=14):
    """A workbook a week, with a title, a sheet of notes, a row of totals, and returns as negative lines."""
    folder.mkdir()
    draw, net = random.Random(first.toordinal()), Counter()
    for start in range(0, days, 7):
        rows = [
            ["Till report"],
            [],
            ["Receipt No", "Sold at", "Branch", "SKU", "Description", "Dept", "Qty", "Gross", "VAT"],
        ]
        for day in (first + timedelta(n) for n in range(start, min(start + 7, days))):
            for line in range(12):
                sku, units = draw.randrange(1001, 1009), draw.choice([1, 1, 2, 3, -1])
                gross = Decimal(sku - 990) * Decimal("1.23") * units
                tax, moment = round(gross / 6, 2), datetime(day.year, day.month, day.day, 9 + line, 30)
                receipt, branch = day.toordinal() * 10 + line // 3, ["Leith", "Bath"][line // 6]
                rows.append(
                    [receipt, moment, branch, sku, f"Thing {sku}", ["Toys", "Books"][sku % 2], units, gross, tax]
                )
                net[day] += gross - tax
        rows.append(["Total", *[None] * 5, *(sum(row[n] for row in rows[3:]) for n in (6, 7, 8))])
        write_workbook(folder / f"till_{day:%Y-%m-%d}.xlsx", Notes=[["Exported by the back office"]], Lines=rows)
    return dict(net)


def web_shop(folder):
    """Order lines with times in UTC. Its days are New York's, and cancelled orders do not count."""
    folder.mkdir()
    draw, net = random.Random(2), Counter()
    lines = [
        "Order ID,Created at,Status,Lineitem sku,Lineitem name,Product type,Lineitem quantity,Lineitem price,Currency"
    ]
    for order in range(200):
        moment = datetime(2023, 12, 20, tzinfo=UTC) + timedelta(hours=order * 11)
        status = draw.choice(["paid"] * 9 + ["cancelled"])
        for sku in draw.sample(range(20), 2):
            units, price = draw.randint(1, 3), Decimal(sku * 100 + 99) / 100
            lines.append(
                f'#{order},{moment:%Y-%m-%dT%H:%M:%SZ},{status},W-{sku},"Mug, {sku}",Type {sku % 3},{units},{price},USD'
            )
            if status == "paid":
                net[moment.astimezone(ZoneInfo("America/New_York")).date()] += units * price
    (folder / "orders_export.csv").write_text("\n".join(lines))
    return dict(net)


def grocer(folder):
    """Parquet with floats for ids and amounts, no transaction numbers, and a hierarchy full of blanks."""
    folder.mkdir()
    draw, net, sales = random.Random(3), Counter(), []
    levels = (["GROCERY", "DRUG", None], ["SOUP", "TEA", "MISC", None, ""], [*"ABCDEF", None, " "])
    items = [(float(n), *map(draw.choice, levels)) for n in range(1, 60)]
    write_parquet(
        folder / "products.parquet",
        "product_id double, department text, product_category text, product_type text",
        items,
    )
    for hour in range(0, 400 * 24, 19):
        moment, amount = datetime(2023, 1, 1) + timedelta(hours=hour), Decimal(draw.randrange(1, 2000)) / 100
        sales.append((draw.randint(1, 3), float(draw.randint(1, 62)), draw.randint(1, 4), float(amount), moment))
        net[moment.date()] += amount
    columns = "store_id int, product_id double, quantity int, sales_value double, transaction_timestamp timestamp"
    write_parquet(folder / "transactions.parquet", columns, sales)
    return dict(net)
