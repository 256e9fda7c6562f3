"""What to send of an entity. Each function writes the CSV file and returns its #MODE#."""

from datetime import date, timedelta
from typing import IO

from dayclose.core import disk
from dayclose.core.sql import name, text
from dayclose.extract.entity import OWN_COLUMNS, STAMP, Entity

# A posting can reach the history table days after its date.
POSTING_DAYS = 3


def keyed(entity: Entity, out: IO[bytes]) -> str:
    """Masters, lookups and positions: the latest row for a key is the one that counts."""
    whole_mode = "DELTA" if entity.table.kind == "upsert" else "FULL"
    mode, sent = "DELTA", [entity.fetched]
    if not entity.sent:
        entity.write(entity.fetch(entity.query), out)
        mode, entity.mark.row_count = whole_mode, entity.rows_read
    elif not entity.is_whole and delta_is_complete(entity):
        # The overlap reads rows again. One that is unchanged is not sent again.
        again = latest(entity, f"{STAMP} >= {entity.since}")
        entity.write(entity.local(f"from {entity.new_rows} except select {listed(entity.columns)} from {again}"), out)
        sent = entity.sent + sent
    else:
        mode = reconcile(entity, out) or whole_mode
    entity.move_watermark()
    if STAMP in entity.columns:
        entity.mark.sent_files = " ".join(path.name for path in sent)
    return mode


def listed(columns: list[str] | tuple[str, ...]) -> str:
    return ", ".join(map(name, columns))


def latest(entity: Entity, condition: str = "true") -> str:
    return f"""(select * from {entity.old_rows} where {condition}
        qualify row_number() over (partition by {listed(entity.table.key)} order by file_index desc) = 1)"""


def delta_is_complete(entity: Entity) -> bool:
    """Read the changed rows. A hard delete leaves no stamp, but it shows in the count."""
    job, key = entity.job, listed(entity.table.key)
    if job.queries.takes_since(entity.name):
        entity.fetch_all(job.queries.render(entity.name, entity.since))
    else:
        entity.fetch_all(f"select * from (\n{entity.query}\n) changed where {STAMP} >= {entity.since}")
    [counted] = job.source.rows(entity.name, f"select count(*) as row_count from (\n{entity.query}\n) every_row")
    added = job.db.value(f"select count(*) from {entity.new_rows} anti join {entity.old_rows} using ({key})")
    entity.mark.row_count = entity.before.row_count + added
    return int(counted["row_count"]) == entity.mark.row_count


def reconcile(entity: Entity, out: IO[bytes]) -> str | None:
    """Read every row, count those that deltas missed, and send what differs."""
    db, key = entity.job.db, listed(entity.table.key)
    entity.is_whole = True
    entity.fetch_all(entity.query)
    entity.mark.row_count = entity.rows_read
    values = listed([column for column in entity.columns if column != STAMP])
    db.execute(f"""
        create or replace table old_keys as
        select {key}, arg_max(hash({values}), file_index) as old_hash from {entity.old_rows} group by all;
        create or replace table changed as
        select new.* from {entity.new_rows} as new left join old_keys using ({key})
        where hash({values}) is distinct from old_hash;
        create or replace table gone as select {key} from old_keys anti join {entity.new_rows} using ({key})""")
    if entity.before.includes_digest == entity.mark.includes_digest:
        entity.drift = db.value(f"select count(*) from changed where not coalesce({STAMP} >= {entity.since}, false)")
    entity.drift += db.value("select count(*) from gone")
    if entity.table.kind != "positions":
        # A whole master, so that the guard against mass deletion sees it.
        entity.write(entity.local(f"from {entity.new_rows}"), out)
        return None
    # An empty measure is zero.
    entity.write(entity.local("from changed union all by name from gone"), out)
    return "DELTA"


def transactions(entity: Entity, out: IO[bytes]) -> str:
    """Ledger rows have no key. Equal ones are matched copy for copy against those sent before."""
    job, before, mark = entity.job, entity.before, entity.mark
    if entity.sent:
        mark.floor_dt, mark.floor_time = before.floor_dt, before.floor_time
    elif before.business_dt:
        mark.floor_dt, mark.floor_time = before.business_dt, before.watermark or str(job.source_time)
    ledger = f"select * from (\n{entity.query}\n) ledger where post_date < date '{job.vdate + timedelta(days=1)}'"
    if mark.floor_dt:
        first = date.fromisoformat(mark.floor_dt) + timedelta(days=1)
        ledger += f" and (post_date >= date '{first}' or {STAMP} > timestamp '{mark.floor_time}')"
    if not entity.sent:
        entity.write(entity.fetch(ledger), out)
        entity.move_watermark()
        mark.sent_files = entity.fetched.name
        return "APPEND"

    recent = f"post_date >= date '{date.fromisoformat(str(before.business_dt)) - timedelta(days=POSTING_DAYS)}'"
    stamped = f"select post_date, org_num from ({ledger} and {STAMP} >= {entity.since}) stamped"
    # An older row with a new stamp may replace one that was sent, so its location's whole day is compared.
    delta = f"{ledger} and {recent} union all {ledger} and not {recent} and (post_date, org_num) in ({stamped})"
    entity.fetch_all(ledger if entity.is_whole else delta)
    entity.move_watermark()
    send_difference(entity, recent, out)
    mark.sent_files = " ".join(path.name for path in entity.sent + [entity.fetched] * bool(entity.rows_sent))
    return "CHANGES"


def send_difference(entity: Entity, recent: str, out: IO[bytes]) -> None:
    db, new = entity.job.db, entity.new_rows
    line = listed([column for column in entity.columns if column != STAMP])
    old = f"(from {entity.old_rows} union all by name select 1 as _sign where false)"
    compared = (
        "true" if entity.is_whole else f"{recent} or (post_date, org_num) in (select (post_date, org_num) from {new})"
    )
    # RMS purges its oldest postings, and those sales stand. Any other row that has left is taken back.
    db.execute(f"""
        create or replace table difference as
        with balance as (
            select {line}, sum(copies)::integer as copies from (
                select {line}, 1 as copies from {new}
                union all
                select {line}, -coalesce(_sign, 1) from {old}
                where post_date >= (select min(post_date) from {new}) and ({compared})
            ) group by all having sum(copies) <> 0
        )
        select {line}, sign(copies)::integer as _sign from (select *, unnest(range(abs(copies))) from balance)
        where copies > 0 or post_date > (select min(post_date) from {new})
            or post_date in (select post_date from balance where copies > 0)""")
    stamped = f"select (post_date, org_num) from {new} where {STAMP} >= {entity.since}"
    entity.drift = db.value(
        f"select count(*) from difference where not ({recent} or (post_date, org_num) in ({stamped}))"
    )
    db.execute(f"copy difference to {text(entity.fetched)} (format parquet)")
    disk.sync(entity.fetched)
    measures = {column.name for column in entity.table.columns if column.is_measure}
    signed = [
        f"{name(column)}::decimal(18, 4) * _sign as {name(column)}" if column in measures else name(column)
        for column in entity.columns
        if column not in OWN_COLUMNS
    ]
    entity.write(entity.local(f"select {', '.join(signed)} from difference order by all"), out)
