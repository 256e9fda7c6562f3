"""What people see. Text from files is printed as it is: no markup, and no control characters."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal

import click

from dayclose.core.secrets import redact

CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(message: str) -> str:
    return CONTROL.sub(lambda found: ascii(found[0])[1:-1], redact(message))


def say(message: str = "") -> None:
    click.echo(printable(message))


def complain(message: str) -> None:
    click.echo(printable(message), err=True)


def cell(value: object) -> str:
    if isinstance(value, Decimal | float):
        return f"{value:,.2f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "" if value is None else printable(str(value))


def table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    grid = Table(box=box.SIMPLE_HEAD, show_edge=False)
    for position, heading in enumerate(headings):
        numeric = any(isinstance(row[position], int | Decimal) for row in rows)
        grid.add_column(heading, justify="right" if numeric else "left", overflow="fold")
    for row in rows:
        grid.add_row(*(Text(cell(value)) for value in row))
    console = Console()
    (console if console.is_terminal else Console(width=200)).print(grid)


def plain_table(
    headings: Sequence[str], rows: Sequence[Sequence[object]], cell: Callable[[object], str] = cell
) -> None:
    """One line a row, for listings that are long or searched."""
    numeric = [any(isinstance(row[n], int | float | Decimal) for row in rows) for n in range(len(headings))]
    lines = [list(map(printable, headings)), *([cell(value) for value in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    padded = (
        [text.rjust(n) if right else text.ljust(n) for text, n, right in zip(line, widths, numeric, strict=True)]
        for line in lines
    )
    click.echo("\n".join("  ".join(line).rstrip() for line in padded))


@contextmanager
def progress(title: str) -> Iterator[Callable[[int], None]]:
    """A bar on a terminal, and nothing in a log. Yields a function that counts one step of a total."""
    if not click.get_text_stream("stderr").isatty():
        yield lambda total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda total: bar.update(task, advance=1, total=total or None)
