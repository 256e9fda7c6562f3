"""The user's own commands, before unpacking and after publishing. They run with no shell."""

import os
import signal
import subprocess
import tempfile
from pathlib import Path

from dayclose.core.errors import Refusal
from dayclose.core.home import Home
from dayclose.core.secrets import redact
from dayclose.core.settings import seconds


def run_hook(home: Home, command: list[str], **variables: str) -> str:
    """Returns what went wrong, or nothing."""
    environment = os.environ | variables | {"DAYCLOSE_HOME": str(home.root)}
    # A file, since a pipe would stay open for as long as any daemon that the command starts.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        try:
            process = subprocess.Popen(
                command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True
            )
        except OSError as error:
            return f"{command[0]} could not start: {error}"
        try:
            code = process.wait(seconds(home.operations.job_limit))
        except subprocess.TimeoutExpired:
            return f"{command[0]} ran past the job_limit, and was stopped."
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()
        output.seek(0)
        return f"{command[0]} exited with {code}: {redact(output.read())[-1000:].strip()}" if code else ""


def before_unpack(home: Home, path: Path, name: str) -> None:
    if (command := home.operations.before_unpack) and (fault := run_hook(home, [*command, str(path)])):
        raise Refusal(f"{name} did not pass before_unpack, and was not unpacked. {fault}")


def after_publish(home: Home, day: object, run_id: int) -> str:
    command = home.operations.after_publish
    return run_hook(home, command, DAYCLOSE_DATE=str(day), DAYCLOSE_RUN_ID=str(run_id)) if command else ""
