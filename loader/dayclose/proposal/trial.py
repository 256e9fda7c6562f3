"""Reads all of the files by a proposal, as a batch would, and changes the proposal by what that shows."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from dayclose.core import disk
from dayclose.core.project import Project
from dayclose.core.settings import Settings
from dayclose.core.sql import DuckDb, text
from dayclose.ingest.delivery import Delivery
from dayclose.ingest.intake import SCHEMA, Intake, Received
from dayclose.ingest.package import Package
from dayclose.proposal.columns import split_returns, term
from dayclose.proposal.folder import Proposal

# The reader's words for what has two readings, and the setting that decides it, with one answer and the question.
QUESTIONS = {
    "has two readings. Say which.*dateformat": ("dateformat", "DD/MM/YYYY", 'Is the day first, or is it "MM/DD/YYYY"?'),
    "serial date": ("dateformat", "EXCEL", "Are the dates a spreadsheet's serial numbers?"),
    "is in UTC": ("timezone", "UTC", 'Times are in UTC. Whose days count, such as "America/New_York"?'),
    "decimalseparator": ("decimalseparator", ".", 'Is the decimal mark a point, or is it ","?'),
    "looks like a missing value": ("nulltext", ["nan", "NaN", "#N/A", "NULL"], "Do these stand for an empty value?"),
    "is not UTF-8 text": ("characterset", "windows-1252", "It is not UTF-8. Is this its character set?"),
}


@dataclass
class Trial:
    """Open settings are tried with the answer that they show. The rows are in the views stg.<interface>."""

    db: DuckDb
    package: Package
    project: Project
    folder: Path
    proposal: Proposal
    # The days that two files both have, which a history takes once.
    repeats: list[str] = field(default_factory=list)

    def read(self) -> Received:
        files: dict[str, list[dict[str, Any]]] = {}
        for section, _ in self.proposal.files:
            files.setdefault(section.title.removeprefix("files."), []).append(section.values)
        settings = msgspec.convert(self.proposal.general.values | {"files": files}, Settings)
        disk.empty_folder(self.folder)
        self.db.execute(f"drop schema if exists stg cascade; drop schema if exists si; {SCHEMA}")
        delivery = Delivery([self.package], self.project, settings, self.folder)
        received, self.repeats = Intake(self.db, [], self.folder, is_history=True).read(delivery), []
        for table in (table for table in self.project.tables if table.csv):
            repeats = received.days(self.db, table)[1] if table.is_fact else []
            listed = ", ".join(text(f"{number} {day}") for number, day in repeats)
            once = f"where concat(row_id >> 40, ' ', day_dt) not in ({listed})" * bool(repeats)
            self.db.execute(f"create view stg.{table.interface} as from ({received.query(table)}) {once}")
            self.repeats += [day for _, day in repeats]
        return received

    def settle(self) -> Received:
        received = self.read()
        while self._ask(received):
            received = self.read()
        if self._split_returns() | self._know_stores_by_name():
            received = self.read()
        self._admit_unknown_members()
        if days := self.repeats:
            self.proposal.general.notes.append(
                f"Files repeat each other from {min(days)} to {max(days)}. That counts once."
            )
        return received

    def _ask(self, received: Received) -> bool:
        """Returns whether there is a new question."""
        is_new = False
        for finding in received.findings:
            for section, _ in self.proposal.files:
                for example in (
                    finding["examples"].splitlines() if section.title == f"files.{finding['interface']}" else []
                ):
                    for words, (key, answer, question) in QUESTIONS.items():
                        if key not in section.values and re.search(words, example):
                            seen = "".join(re.findall(" '.*?' ", example)[:1]).strip()
                            section.set(
                                key, answer, f"{question} {f'One is {seen}.' * bool(seen)}".strip(), is_open=True
                            )
                            is_new = True
        return is_new

    def _split_returns(self) -> bool:
        [(negative, positive, count)] = self.db.rows("""
            select count(*) filter (sls_amt_lcl < 0), count(*) filter (sls_amt_lcl > 0), count(*)
            from stg.sales where sls_qty < 0""")
        sales = [(section, sample) for section, sample in self.proposal.files if section.title == "files.SALES"]
        sales = [pair for pair in sales if count and "RET_QTY" not in pair[0].values]
        for section, sample in sales:
            is_negative = f"{term(sample, section.values['SLS_QTY'])} < 0"
            split_returns(section, sample, is_negative, "-{}" if negative >= positive else "{}")
            section.doubt("RET_QTY", "Lines with negative units are taken as returns.")
            if free := count - negative - positive:
                section.doubt("RET_QTY", f"Of those, {free:,} had no amount. If they are write-offs, add a `where`.")
            if positive:
                section.doubt("RET_AMT_LCL", f"Their amounts: {positive:,} positive, and {negative:,} negative.")
            section.set("returnsign", "positive" if min(negative, positive) else None)
        return bool(sales)

    def _unlisted(self, key: str, listed: str) -> int:
        named = f"select {key} from stg.sales union select {key} from stg.inventory"
        return int(self.db.value(f"select count(*) from ({named} except {listed})"))

    def _know_stores_by_name(self) -> bool:
        by_id, by_name = (
            self._unlisted("org_num", f"select {c} from stg.organization") for c in ("org_num", "org_desc")
        )
        lists = [
            own for own, _ in self.proposal.files if own.title == "files.ORGANIZATION" and "ORG_DESC" in own.values
        ]
        for section in lists if by_name < by_id else []:
            section.set("ORG_NUM", section.values["ORG_DESC"], "The other files name stores, and do not number them.")
        return bool(lists) and by_name < by_id

    def _admit_unknown_members(self) -> None:
        for interface, key, members in (("PRODUCT", "item", "items"), ("ORGANIZATION", "org_num", "locations")):
            count = self._unlisted(key, f"select {key} from stg.{interface}")
            if count and self.db.rows(f"from stg.{interface} limit 1"):
                words = (
                    f"Some {members} with sales or stock are not listed: {count:,}. Without this, their rows are held."
                )
                self.proposal.general.set("placeholders", True, words)
