"""The sign of returns. The warehouse keeps them positive, so a negative one takes an earlier return back."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from dayclose.core.project import Table
from dayclose.core.sql import Database, DuckDb, Row, name, text

# How long before its correction a return is looked for, and how many corrections are looked up.
DAYS, SAMPLE = 35, 500
TAKES_BACK = f"""earlier.item = sent.item and earlier.org_num = sent.org_num
    and earlier.day_dt between sent.day_dt - interval '{DAYS}' day and sent.day_dt"""


def with_positive_returns(table: Table, values: dict[str, str]) -> dict[str, str]:
    """For #RETURNSIGN#negative#. Where only the units or only the amounts are negative, the others stay as they are."""
    units, amount = (f"coalesce({values.get(column, 0)}, 0)" for column in table.returns[:2])
    turned = dict(values)
    for column in values.keys() & set(table.returns):
        own, other = (units, amount) if column == table.returns[0] else (amount, units)
        turned[column] = f"if({own} > 0 and {other} < 0, {values[column]}, -{values[column]})"
    return turned


def sign_in_doubt(
    db: DuckDb,
    table: Table,
    lines: str,
    published: Callable[[], AbstractContextManager[Database]] | None,
    context_name: str,
) -> str | None:
    """In words, if most returns among `lines` are negative and take back none of their item and location."""
    units, amount = (f"coalesce({name(column)}, 0)" for column in table.returns[:2])
    is_negative = f"least({units}, {amount}) < 0"
    is_positive = f"not {is_negative} and {units} + {amount} > 0"
    [(negatives, count)] = db.rows(
        f"select count(*) filter ({is_negative}), count(*) from {lines} where {units} <> 0 or {amount} <> 0"
    )
    if negatives * 2 <= count:
        return None
    sample = db.rows(f"""
        select item, org_num, day_dt, exists (from (from {lines} where {is_positive}) as earlier where {TAKES_BACK})
        from {lines} as sent where {is_negative} order by hash(item, org_num, day_dt) limit {SAMPLE}""")
    unmatched = [line[:3] for line in sample if not line[3]]
    if unmatched and published:
        with published() as warehouse:
            unmatched = without_stored_return(warehouse, table, unmatched, is_positive)
    if negatives * len(unmatched) * 2 <= count * len(sample):
        return None
    return (
        f"{negatives:,} of {count:,} returns are negative. If that is how a return is written, add "
        f"#RETURNSIGN#negative# to {context_name}. If they take returns back, add #RETURNSIGN#positive#."
    )


def without_stored_return(warehouse: Database, table: Table, lines: list[Row], is_positive: str) -> list[Row]:
    if not warehouse.has_table("dw", fact := table.name.removesuffix("ts")):
        return lines
    listed = ", ".join(f"({text(item)}, {text(store)}, date '{day}')" for item, store, day in lines)
    return warehouse.rows(f"""
        with earlier as (
            select items.item, stores.org_num, fact.day_dt from dw.{fact} as fact
            join dw.w_product_d as items on fact.prod_wid = items.row_wid
            join dw.w_int_org_d as stores on fact.org_wid = stores.row_wid
            where fact.day_dt >= date '{min(day for _, _, day in lines)}' - interval '{DAYS}' day
                and fact.reversal_flg = 'N' and {is_positive}
        )
        select * from (values {listed}) as sent (item, org_num, day_dt)
        where not exists (select 1 from earlier where {TAKES_BACK})""")
