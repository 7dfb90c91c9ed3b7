"""Boils any number of faults down to what a page can show."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import pandas as pd

from referee.report.redaction import Redactor
from referee.report.text import printable

MOST_GROUPS = 100
MOST_CASES = 6
OUTPUT_CHARACTERS = 4_000


class Case(NamedTuple):
    fault: int
    game: int
    turn: int


class Group(NamedTuple):
    """One bot's faults that have the same message."""

    bot: str
    kind: str
    message: str
    total: int
    output: str
    """The end of the first one's traceback or output."""
    cases: list[Case]


class Digest(NamedTuple):
    total: int
    kinds: dict[str, Counter[str]]
    """For each bot that failed, how often it did in each way."""
    groups: list[Group]

    @property
    def left_out(self) -> int:
        return self.total - sum(group.total for group in self.groups)

    @property
    def games(self) -> list[int]:
        """The first game of each group."""
        return [group.cases[0].game for group in self.groups]


def digest(faults: pd.DataFrame, redact: Redactor) -> Digest:
    kinds: dict[str, Counter[str]] = {}
    rows_of: dict[tuple[str, str, str], list[int]] = {}
    # Each timeout's message has a CPU time of its own.
    messages = faults["message"].replace(r" \(with [\d.]+ s of CPU time\)", "", regex=True)
    for row, key in enumerate(zip(faults["bot"], faults["kind"], messages, strict=True)):
        kinds.setdefault(key[0], Counter())[key[1]] += 1
        rows_of.setdefault(key, []).append(row)

    # Every bot's first message comes before any bot's second, so that none crowds the rest out.
    seen: Counter[str] = Counter()
    order = {}
    for key in rows_of:
        seen[key[0]] += 1
        order[key] = seen[key[0]]
    groups = []
    for bot, kind, message in sorted(order, key=order.__getitem__)[:MOST_GROUPS]:
        rows = rows_of[bot, kind, message]
        first = faults.iloc[rows[:MOST_CASES]]
        output = printable(redact(bot, first["output"].iloc[0]), keep_newlines=True).rstrip()
        if len(output) > OUTPUT_CHARACTERS:
            output = "…" + output[-OUTPUT_CHARACTERS:]
        cases = list(map(Case._make, first[list(Case._fields)].to_numpy().tolist()))
        groups.append(
            Group(bot, kind, redact(bot, first["message"].iloc[0]), len(rows), output, cases)
        )
    return Digest(len(faults), kinds, groups)
