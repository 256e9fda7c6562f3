"""A proposed dayclose.toml, as lines that may each have a doubt."""

import json
from dataclasses import dataclass, field
from typing import Any

from dayclose.core.console import printable


def toml(value: object) -> str:
    if isinstance(value, str) and '"' in value and "'" not in value and value.isprintable():
        return f"'{value}'"
    return json.dumps(value, ensure_ascii=False)


@dataclass
class Section:
    title: str = ""
    values: dict[str, Any] = field(default_factory=dict)
    # By setting. Those that are open are written as comments, for the user to choose.
    doubts: dict[str, str] = field(default_factory=dict)
    open: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)

    def set(self, key: str, value: object, doubt: str = "", *, is_open: bool = False) -> None:
        if value is not None:
            self.values[key] = value
            self.doubt(key, doubt)
            self.open |= {key} if is_open else set()

    def doubt(self, key: str, words: str) -> None:
        if words:
            self.doubts[key] = f"{self.doubts.get(key, '')} {words}".strip()

    def lines(self, is_list: bool) -> list[str]:
        lines = [f"[[{self.title}]]" if is_list else f"[{self.title}]"] * bool(self.title)
        for key, value in self.values.items():
            line = f"{key} = {toml(value)}"
            doubt = f"  # {'DECIDE: ' * (key in self.open)}{self.doubts[key]}" if key in self.doubts else ""
            lines.append("# " * (key in self.open) + line + one_line(doubt))
        return lines + [f"# {one_line(note)}" for note in self.notes]


def one_line(words: str) -> str:
    return printable(words).replace("\n", " ")


def render(sections: list[Section]) -> str:
    titles = [section.title for section in sections]
    return "\n\n".join("\n".join(section.lines(titles.count(section.title) > 1)) for section in sections) + "\n"
