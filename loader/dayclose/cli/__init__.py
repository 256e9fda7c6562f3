"""The dayclose command. Each subcommand imports its work when it runs, so that --help is quick."""

from dayclose.cli import looking, mending, running
from dayclose.cli.shared import dayclose

__all__ = ["dayclose", "looking", "main", "mending", "running"]


def main() -> None:
    dayclose(prog_name="dayclose")
