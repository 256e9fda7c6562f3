"""Messages through Apprise, to the URLs in DAYCLOSE_NOTIFY. One that cannot be sent never fails a night."""

import logging
import os
from typing import Any

from dayclose.batch.runs import UNDER_WAY, Run
from dayclose.core import console
from dayclose.core.home import Home


def urls() -> list[str]:
    return os.environ.get("DAYCLOSE_NOTIFY", "").split()


def target(url: str) -> Any:
    """An Apprise for one URL. It is empty if the URL is not understood."""
    import apprise

    logging.getLogger("apprise").disabled = True  # Its messages quote the URL.
    return apprise.Apprise(url, asset=apprise.AppriseAsset(app_id="dayclose"))


def send(home: Home, subject: str, lines: list[str], kind: str) -> None:
    label = " ".join(filter(None, [home.operations.customer, home.operations.environment])) or "dayclose"
    body = console.printable("\n".join([*lines, "", f"The report is {home.report}."]))
    for number, url in enumerate(urls(), 1):
        try:
            sent = target(url).notify(body, f"[{label}] {subject}", notify_type=kind, body_format="text")
        except Exception:
            sent = False
        if not sent:
            console.complain(f"Warning: the notification to URL {number} of DAYCLOSE_NOTIFY could not be sent.")


def tell_of(home: Home, run: Run) -> None:
    """A run that has ended, or one that is still under way after `long_run`."""
    what = run.title or f"dayclose {run.command}"
    if run.state == "staged":
        return None
    if run.state in UNDER_WAY:
        return taking_long(home, run)
    if run.state == "failed":
        return send(home, f"FAILED: {what}", [run.message], "failure")
    lines = [f"{what} was {run.state} in {run.seconds:,.0f} s.", *(f"Warning: {text}" for text in run.warnings), ""]
    lines += [f"{file}: {read:,} read, {loaded:,} loaded, {held:,} held" for file, read, loaded, held, *_ in run.files]
    lines += ["", "Longest jobs:"] * bool(run.jobs)
    lines += [f"{job.name}: {job.seconds:,.1f} s" for job in run.longest_jobs[:5]]
    subject = f"{what} {run.state}" + (", with warnings" if run.warnings else "")
    send(home, subject, lines, "warning" if run.warnings else "success")


def taking_long(home: Home, run: Run) -> None:
    running = ", ".join(job.name for job in list(run.jobs.values()) if job.state == "running")
    lines = [f"It has run for over {home.operations.long_run}, and is {run.state} {running}".strip() + "."]
    send(home, f"{run.title or run.command} is taking long", [*lines, "`dayclose status` shows each job."], "warning")
