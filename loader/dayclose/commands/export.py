"""Export runs as files, with a manifest."""

import hashlib
import json
import os
import tempfile
from pathlib import Path
from typing import Any

from dayclose.core import console, disk
from dayclose.core.errors import Refusal
from dayclose.core.places import Place
from dayclose.core.sql import Database, name
from dayclose.warehouse.engine import Engine

MANIFEST = "manifest.json"


def runs_to_write(db: Database, since: int | None, written: int | None) -> list[dict[str, Any]]:
    """The latest run of each table, or what a consumer at `since` lacks. A full run makes earlier ones needless."""
    after = "latest - 1" if since is None else str(since)
    if since is None and written is not None:
        after = f"least({after}, {written})"  # The place missed a night.
    return db.records(
        f"""select intf_name, run_id, business_dt, load_type, row_count
        from (
            select *, max(run_id) over (partition by intf_name) as latest,
                max(case when load_type = 'full' then run_id end) over (partition by intf_name) as latest_full
            from rdx.rap_intf_run_status
        )
        where run_id > {after} and run_id >= latest_full order by run_id, intf_name""",
    )


def last_written(target: Place, scratch: Path) -> int | None:
    if not target.holds(MANIFEST):
        return None
    try:
        return int(json.loads(target.fetch(MANIFEST, scratch).read_text())["last_run_id"])
    except (ValueError, KeyError, TypeError):
        raise Refusal(f"{target} has a {MANIFEST} that is not an export's. Name another place.") from None


def export(engine: Engine, where: str, format: str, since: int | None) -> None:
    target, work = Place(where), engine.home.work
    with (
        engine.published() as db,
        tempfile.TemporaryDirectory(dir=work if os.access(work, os.W_OK) else None) as scratch,
    ):
        runs = runs_to_write(db, since, last_written(target, Path(scratch)))
        queries = [f"select * from rdx.{name(run['intf_name'].lower())} where run_id = {run['run_id']}" for run in runs]
        for run, query in zip(runs, queries, strict=True):
            if db.value(f"select count(*) from ({query})") != run["row_count"]:
                raise Refusal(
                    f"Run {run['run_id']} of {run['intf_name']} is no longer kept, so the runs have a gap. "
                    f"Make a full run with `dayclose rebuild {run['intf_name'].lower()}`, and export again."
                )
        for run, query in zip(runs, queries, strict=True):
            run["file"] = f"{run['intf_name'].lower()}_{run['run_id']}.{format}"
            draft = Path(scratch, run["file"])
            db.save(query, draft, format)
            with draft.open("rb") as file:
                run["sha256"] = hashlib.file_digest(file, "sha256").hexdigest()
            target.put(draft)
        last = db.value("select max(run_id) from rdx.rap_intf_run_status")
        # The manifest comes last, so a consumer that goes by it finds only whole files.
        manifest = Path(scratch, MANIFEST)
        disk.write_json(manifest, {"format": format, "since_run_id": since, "last_run_id": last, "runs": runs})
        target.put(manifest)
    if runs:
        console.table(["File", "Load", "Rows"], [(run["file"], run["load_type"], run["row_count"]) for run in runs])
    console.say(f"Wrote {len(runs)} files and manifest.json to {target}. Next time, give --since {last}.")
