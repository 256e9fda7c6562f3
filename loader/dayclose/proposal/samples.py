"""The header and first rows of each file, or of each sheet."""

from dataclasses import dataclass, field
from itertools import islice

from dayclose.core.errors import Refusal
from dayclose.core.sql import connect, read_parquet
from dayclose.ingest.layout import cells, head_of, likeliest_header
from dayclose.ingest.lines import InputFile
from dayclose.ingest.unpacking import format_of
from dayclose.proposal.vocabulary import is_known

ROWS = 20_000


@dataclass
class Sample:
    member: str
    sheet: str
    # Each column's value in every row, and those of them that are not empty.
    cells: dict[str, list[str]]
    columns: dict[str, list[str]]
    count: int
    # Those that it could not be read without.
    settings: dict[str, str] = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    @property
    def title(self) -> str:
        return f"{self.member} {self.sheet}"

    def is_full(self, name: str) -> bool:
        """But for a row of totals, or a few holes."""
        return len(self.columns[name]) >= min(self.count * 0.9, self.count - 1)

    def distinct(self, name: str) -> int:
        return len(set(self.columns[name]))

    def is_one_for_each(self, name: str, key: str) -> bool:
        """Whether each value of `key` has its own one in this column: on all of its rows, or on the first alone."""
        filled = [pair for pair in zip(self.cells[key], self.cells[name], strict=True) if pair[1]]
        more_rows = len(self.columns[key]) - self.distinct(key)
        is_repeated = len(set(filled)) == len(dict(filled)) and more_rows > 5 and self.distinct(name) > 2
        return is_repeated or (more_rows > 0 and len(filled) == len(dict(filled)) == self.distinct(key))


def sample_of(file: InputFile, names: list[str], rows: list[list[str]]) -> Sample:
    cells = {name: [row[n].strip() for row in rows] for n, name in enumerate(names) if name}
    columns = {name: list(filter(None, values)) for name, values in cells.items()}
    return Sample(file.member, getattr(file, "sheet", ""), cells, columns, len(rows))


def of_lines(file: InputFile) -> Sample:
    head = head_of(file)
    number, delimiter, _ = likeliest_header(file, head, is_known)
    names = cells(file, head[number], delimiter) if head else []
    records = islice(file.records(delimiter, number + 1, len(names)), ROWS)
    return sample_of(file, names, [row for _, _, row in records if row and len(row) >= len(names) and any(row)])


def samples_of(file: InputFile) -> list[Sample]:
    match format_of(file.member):
        case "xlsx":
            from dayclose.ingest.workbook import sheets_of

            return [of_lines(sheet) for sheet in sheets_of(file)]
        case "parquet":
            with connect() as db:
                names = [name for name, *_ in db.rows(f"describe from {read_parquet(file.path)}")]
                rows = db.rows(f"select coalesce(columns(*)::varchar, '') from {read_parquet(file.path)} limit {ROWS}")
            return [sample_of(file, names, [list(row) for row in rows])]
    try:
        return [of_lines(file)]
    except Refusal as refusal:
        if "is not UTF-8 text" not in str(refusal):
            raise
    file.context.encoding = "windows-1252"  # Only so that it can be shown. The proposal leaves the choice open.
    sample = of_lines(file)
    sample.settings["characterset"] = file.context.encoding
    return [sample]
