"""The summary's lines on what a batch changed besides its own rows."""

from dayclose.batch.entry import Entry
from dayclose.core.sql import Database

MASTERS = {"item": ("w_product_d", "item"), "location": ("w_int_org_d", "org_num")}


def counted(verb: str, level: str, count: int, examples: list[str]) -> str:
    return f"{verb}: {count:,} at {level} level ({', '.join(examples)}{', ...' * (count > 3)})"


def master_changes(db: Database, entry: Entry) -> list[str]:
    batch = entry.batch_id
    members = " union all ".join(
        f"""select case when delete_flg = 'Y' then 'Deleted' when from_batch_id = {batch} then 'Added' else 'Returned'
            end as verb, '{level}' as level_name, {key} as member
        from {db.dw}.{table} where row_wid = scd1_wid and {batch} in (from_batch_id, flag_batch_id)"""
        for level, (table, key) in MASTERS.items()
    )
    found = db.rows(f"""
        select verb, level_name, count(*), min(member, 3)
        from (
            {members} union all
            select 'Reclassified', lower(level_name), member from {db.dw}.reclassifications where batch_id = {batch}
        ) group by 1, 2 order by 1, 3 desc, 2""")
    return [counted(*row) for row in found]


def lookalikes(db: Database, entry: Entry) -> list[str]:
    found = db.rows(f"""
        select count(distinct detail), min(detail) from {db.ops}.rejects
        where batch_id = {entry.batch_id} and state in ('held', 'rejected') and reason like 'unknown%'
            and detail like '% looks like %' having count(*) > 0""")
    return [
        f"{example}, retyped{f', and so do {count - 1:,} more ids' * (count > 1)}. Export the id columns as text."
        for count, example in found
    ]


def revaluations(db: Database, entry: Entry) -> list[str]:
    found = db.rows(f"""
        select interface, currency, first_dt, last_dt, measure, difference from {db.ops}.revaluations
        where batch_id = {entry.batch_id} order by 2, 1, 5 desc""")
    return [
        f"Revalued: {interface} in {currency}, {first}{f' to {last}' * (last > first)}: {measure} {difference:+,.2f}"
        + f" on {last}" * (interface == "INVENTORY" and last > first)
        for interface, currency, first, last, measure, difference in found
    ]
