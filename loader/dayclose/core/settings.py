"""<home>/dayclose.toml. Every key is optional, and an unknown one is an error."""

import difflib
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from msgspec import Meta, ValidationError, convert

from dayclose.core.errors import Refusal

TRANSIENT_ERRORS = [
    *("could not set lock", "connection reset", "connection refused", "could not connect"),
    *("server closed the connection", "timed out", "temporarily unavailable", "input/output error"),
    *("conflict with recovery", "terminating connection"),
]
UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
DURATION = r"(?i)^\s*(\d+(?:\.\d+)?)\s*([smhd])\s*$"
Text = Annotated[str, "text"]
Texts = Annotated[list[str], "a list of texts"]
Count = Annotated[int, Meta(ge=1), "a whole number from 1"]
Duration = Annotated[str, Meta(pattern=DURATION), "a length of time such as 30s, 15m or 4h"]
Durations = Annotated[list[Duration], "a list of lengths of time such as 30s, 15m or 4h"]
Size = Annotated[str, Meta(pattern=r"(?i)^(\d+(\.\d+)? ?([KMGT]i?B|%))?$"), "a size such as 4GB"]


def seconds(duration: str) -> float:
    if not (found := re.match(DURATION, duration)):
        raise ValueError(f"{duration!r} is not a length of time such as 30s, 15m or 4h")
    return float(found[1]) * UNITS[found[2].lower()]


@dataclass(frozen=True)
class Settings:
    """What a night's result depends on. The archive keeps these with each batch."""

    ignored_files: Texts = field(default_factory=list)
    required_files: Texts = field(default_factory=lambda: ["SALES", "INVENTORY"])
    placeholders: Annotated[bool, "true or false"] = False
    export_nights: Count = 14
    max_unpacked_gb: Count = 100


@dataclass(frozen=True)
class Operations:
    """How the nights are run."""

    customer: Text = ""
    environment: Text = ""
    memory_limit: Size = ""
    archive_nights: Annotated[int, Meta(ge=0), "a whole number from 0"] = 0
    inbox_settle: Duration = "10s"
    before_unpack: Texts = field(default_factory=list)
    after_publish: Texts = field(default_factory=list)
    retry_errors: Texts = field(default_factory=lambda: TRANSIENT_ERRORS)
    retry_waits: Durations = field(default_factory=lambda: ["30s", "40s", "50s", "60s"])
    job_limit: Duration = "4h"
    long_run: Duration = "2h"
    not_extracted: Texts = field(default_factory=list)
    extract_overlap: Duration = "6h"
    reconcile_days: Count = 30


def read(path: Path) -> tuple[Settings, Operations]:
    types = Settings.__annotations__ | Operations.__annotations__
    try:
        given = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise Refusal(f"{path}: {error}") from error
    for key, value in given.items():
        if key not in types:
            close = difflib.get_close_matches(key, types, 1)
            hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(types)}."
            raise Refusal(f"{path}: there is no setting {key}. {hint}")
        try:
            convert(value, types[key])
        except ValidationError as error:
            raise Refusal(f"{path}: {key} must be {types[key].__metadata__[-1]}.") from error
    return convert(given, Settings), convert(given, Operations)
