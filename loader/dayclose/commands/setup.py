"""`dayclose setup`: proposes the settings for a folder of exports, and shows what they give."""

import shlex
import tempfile
from pathlib import Path

from dayclose.core import console
from dayclose.core.project import Project
from dayclose.core.sql import DuckDb, connect, text
from dayclose.ingest.package import Package
from dayclose.proposal.folder import propose
from dayclose.proposal.settings_file import render
from dayclose.proposal.trial import Trial


def setup(home: Path, project: Project, path: Path, currency: str | None, options: list[str]) -> None:
    package = Package(path)
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as scratch, connect() as db:
        proposal = propose(package, project, Path(scratch), currency)
        received = Trial(db, package, project, Path(scratch), proposal).settle()
        content, settings = render(proposal.sections), home / "dayclose.toml"
        is_taken = settings.exists() and settings.read_bytes() != content.encode()
        written = home / "dayclose.proposed.toml" if is_taken else settings
        written.write_text(content, encoding="utf-8")
        console.say(f"Wrote {written}:\n\n{content}")
        show_rows(db, proposal.general.values["currency"])

    steps = [f"Copy what you want of it into {settings}, which was left as it is."] * is_taken
    if undecided := sorted({key for section in proposal.sections for key in section.open}):
        lines = f"the lines marked DECIDE ({', '.join(undecided)})"
        steps.append(f"Set {lines}, and take off the # before them. The figures above are by the values shown.")
    for finding in (finding for finding in received.findings if project.rules[finding["rule_id"]]["level"] != "note"):
        rule = project.rules[finding["rule_id"]]
        console.say(
            f"\n{finding['interface']}: {rule['description']} ({finding['occurrences']:,})\n{finding['examples']}"
        )
        steps += [f"{finding['interface']}: {rule['remedy']}"] * (rule["level"] != "warning")
    steps.append("Read the comments in the settings, and compare the totals with your own.")
    steps.append(shlex.join(["dayclose", *options, "backfill", str(path)]))
    steps.append(f"For each day after that: {shlex.join(['dayclose', *options, 'run', 'FILES'])}")
    console.say("\nNext:\n" + "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1)))


def show_rows(db: DuckDb, currency: str) -> None:
    queries = [
        """select sls_trx_id as "Transaction", item as "Item", org_num as "Location", day_dt as "Day",
            coalesce(sls_qty, 0) - coalesce(ret_qty, 0) as "Units",
            coalesce(sls_amt_lcl, 0) - coalesce(ret_amt_lcl, 0) as "Amount"
        from stg.sales order by row_id limit 5""",
        f"""select count(*) as "Sales lines", min(day_dt) as "From", max(day_dt) as "To",
            count(distinct item) as "Items", count(distinct org_num) as "Locations", sum(sls_qty) as "Units sold",
            sum(sls_amt_lcl) as "Sales", sum(ret_amt_lcl) as "Returns",
            sum(coalesce(sls_amt_lcl, 0) - coalesce(ret_amt_lcl, 0)) as "Net sales",
            coalesce(doc_curr_code, {text(currency)}) as "In"
        from stg.sales group by all order by "In" """,
        """select day_dt as "Last stock", count(*) as "Rows", sum(inv_soh_qty) as "Units on hand"
        from stg.inventory group by day_dt order by day_dt desc limit 1""",
    ]
    for rows in filter(None, map(db.records, queries)):
        console.table(list(rows[0]), [list(row.values()) for row in rows])
        console.say()
