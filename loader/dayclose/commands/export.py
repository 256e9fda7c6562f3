"""Export runs as files, with a manifest."""

import hashlib
import json
import os
import tempfile
from itertools import groupby
from pathlib import Path
from typing import Any

from dayclose.core import console, disk
from dayclose.core.errors import Refusal
from dayclose.core.places import Place
from dayclose.core.sql import Database, name
from dayclose.warehouse.engine import Engine

MANIFEST = "manifest.json"
Run = dict[str, Any]


def runs_to_list(db: Database, since: int | None, written: int | None) -> tuple[list[Run], int]:
    """What a consumer at `since` lacks, or else every recent run. Also the run after which that list is complete.

    A full run makes earlier ones needless.
    """
    [(today, nights)] = db.rows("select business_dt, export_nights from ops.batches order by batch_id desc limit 1")
    runs = db.records("""
        select intf_name, run_id, business_dt, load_type, row_count
        from (
            select *, max(case when load_type = 'full' then run_id end) over (partition by intf_name) as latest_full
            from rdx.rap_intf_run_status
        )
        where run_id >= latest_full order by intf_name, run_id desc""")
    listed, complete_after, needed_after = [], since or 0, written if since is None else since
    for table, newest_first in groupby(runs, key=lambda run: run["intf_name"]):
        kept: dict[int, int] = dict(db.rows(f"select run_id, count(*) from rdx.{name(table.lower())} group by run_id"))
        for number, run in enumerate(newest_first):
            is_kept = kept.get(run["run_id"], 0) == run["row_count"]
            is_needed = needed_after is not None and run["run_id"] > needed_after
            if is_needed and not is_kept:
                raise Refusal(
                    f"Run {run['run_id']} of {table} is no longer kept, so the runs have a gap. "
                    f"Make a full run with `dayclose rebuild {table.lower()}`, and export again."
                )
            is_recent = not number or run["load_type"] == "full" or (today - run["business_dt"]).days < nights
            if not (is_needed or (since is None and is_kept and is_recent)):
                complete_after = max(complete_after, run["run_id"])
                break
            listed.append(run)
    return sorted(listed, key=lambda run: (run["run_id"], run["intf_name"])), complete_after


def last_manifest(target: Place, scratch: Path) -> tuple[int | None, dict[str, Run]]:
    """The last run that the place has, and its files."""
    if not target.holds(MANIFEST):
        return None, {}
    try:
        manifest = json.loads(target.fetch(MANIFEST, scratch).read_text())
        return int(manifest["last_run_id"]), {run["file"]: run for run in manifest["runs"]}
    except (ValueError, KeyError, TypeError):
        raise Refusal(f"{target} has a {MANIFEST} that is not an export's. Name another place.") from None


def export(engine: Engine, where: str, format: str, since: int | None) -> None:
    target, work, new = Place(where), engine.home.work, []
    folder = work if os.access(work, os.W_OK) else None
    with engine.published() as db, tempfile.TemporaryDirectory(dir=folder) as scratch:
        written, files = last_manifest(target, Path(scratch))
        runs, complete_after = runs_to_list(db, since, written)
        for run in runs:
            table = run["intf_name"].lower()
            run |= {"business_dt": str(run["business_dt"]), "file": f"{table}_{run['run_id']}.{format}"}
            if run.items() <= files.get(run["file"], {}).items() and target.holds(run["file"]):
                run |= files[run["file"]]
                continue
            draft = Path(scratch, run["file"])
            db.save(f"select * from rdx.{name(table)} where run_id = {run['run_id']}", draft, format)
            with draft.open("rb") as file:
                run["sha256"] = hashlib.file_digest(file, "sha256").hexdigest()
            target.put(draft)
            new.append((run["file"], run["load_type"], run["row_count"]))
        last = db.value("select max(run_id) from rdx.rap_intf_run_status")
        # The manifest comes last, so a consumer that goes by it finds only whole files.
        manifest = Path(scratch, MANIFEST)
        disk.write_json(manifest, {"format": format, "since_run_id": complete_after, "last_run_id": last, "runs": runs})
        target.put(manifest)
    if new:
        console.table(["File", "Load", "Rows"], new)
    console.say(f"Wrote {len(new)} files and manifest.json to {target}. Next time, give --since {last}.")
