"""<home>/dayclose.toml. Every key is optional, and an unknown one is an error."""

import difflib
import tomllib
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from dayclose.errors import Refusal


@dataclass(frozen=True)
class Settings:
    ignored_files: list[str] = field(default_factory=list)
    required_files: list[str] = field(default_factory=lambda: ["SALES", "INVENTORY"])
    placeholders: bool = False
    export_nights: int = 14
    max_unpacked_gb: int = 100
    memory_limit: str = ""

    @classmethod
    def read(cls, path: Path) -> "Settings":
        try:
            given: dict[str, Any] = tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
        except ValueError as error:
            raise Refusal(f"{path}: {error}") from error
        known = [setting.name for setting in fields(cls)]
        for key, value in given.items():
            if key not in known:
                close = difflib.get_close_matches(key, known, 1)
                hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(known)}."
                raise Refusal(f"{path}: there is no setting {key}. {hint}")
            expected = type(getattr(cls(), key))
            if (
                type(value) is not expected
                or (expected is int and value < 1)
                or (expected is list and not all(isinstance(entry, str) for entry in value))
            ):
                wanted = {list: "a list of names", bool: "true or false", int: "a whole number above 0", str: "text"}
                raise Refusal(f"{path}: {key} must be {wanted[expected]}.")
        return cls(**given)
