"""What a file's format means for reading it: text, Parquet or a workbook."""

import duckdb

from dayclose.core.errors import Refusal
from dayclose.core.sql import connect, one_file
from dayclose.ingest.layout import NoHeader, find_layout
from dayclose.ingest.lines import InputFile
from dayclose.ingest.unpacking import READABLE, format_of


def unpacked_size(file: InputFile) -> int:
    """Parquet and xlsx are packed themselves. Each of their values takes a byte at least."""
    match format_of(file.member):
        case "xlsx":
            from dayclose.ingest import workbook

            return workbook.unpacked_size(file.path, file.name)
        case "parquet":
            try:
                with connect() as db:
                    sizes = "sum(greatest(total_uncompressed_size, num_values))"
                    return int(db.value(f"select {sizes} from parquet_metadata({one_file(file.path)})") or 0)
            except duckdb.Error as error:
                raise Refusal(f"{file.name} is not a whole Parquet file: it is cut off, or something else.") from error
        case "other":
            raise Refusal(f"{file.name} is of a format that cannot be read. {READABLE}")
    return file.path.stat().st_size


def parts_of(file: InputFile) -> list[InputFile]:
    """A file itself, or a workbook's sheets that have its columns."""
    if format_of(file.member) != "xlsx":
        return [file]
    from dayclose.ingest.workbook import sheets_of

    sheets = sheets_of(file)
    if len(sheets) == 1:
        return list(sheets)
    fitting = [sheet for sheet in sheets if has_columns(sheet)]
    if len(fitting) > 1 and not file.context.sheet:
        raise Refusal(
            f"{file.name} has its columns in several sheets: {', '.join(sheet.sheet for sheet in fitting)}. "
            f"Say which in {file.context.name}: #SHEET#NAME#, or #SHEET#*# for all."
        )
    return list(fitting) or [max(sheets, key=lambda sheet: sheet.path.stat().st_size)]


def has_columns(sheet: InputFile) -> bool:
    """Most of them, so that a sheet with a misspelt one is refused and not passed over."""
    try:
        layout = find_layout(sheet)
    except NoHeader:
        return False
    except Refusal as refusal:
        return str(refusal).count(" is missing") < 2
    return not sheet.mapping or sheet.mapping.is_mostly_in(layout.names)
