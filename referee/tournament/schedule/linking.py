"""Linking all bots by a chain of tables, without which they could not be ranked together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence


class _Groups:
    """The sets of bots that the tables so far link."""

    def __init__(self, tables: Iterable[Sequence[Hashable]]) -> None:
        self._parents: dict[Hashable, Hashable] = {}
        for first, *others in tables:
            for other in others:
                self.join(first, other)

    def of(self, bot: Hashable) -> Hashable:
        """Return the member that stands for this bot's group."""
        parents = self._parents
        while (parent := parents.get(bot, bot)) != bot:
            parents[bot] = parents.get(parent, parent)
            bot = parent
        return bot

    def join(self, bot: Hashable, other: Hashable) -> bool:
        """Link two bots, and return whether they were apart."""
        own, theirs = self.of(bot), self.of(other)
        self._parents[theirs] = own
        return own != theirs


def count_groups(bots: Iterable[Hashable], tables: Iterable[Sequence[Hashable]]) -> int:
    """Return into how many unlinked groups the tables divide the bots."""
    return len(set(map(_Groups(tables).of, bots)))


def link(bots: int, kept: Sequence[Sequence[int]], added: list[list[int]]) -> None:
    """Reseat the `added` tables until they and the `kept` link as many bots as so many can.

    Bots are numbered from 0. Tables that link everybody already stay as they are.
    """
    while True:
        groups, spare = _Groups(kept), None
        for table in added:
            for seat in range(1, len(table)):
                if not groups.join(table[0], table[seat]):
                    spare = table, seat  # Its bot is linked to this table without sitting there.
        if not spare:
            return
        table, seat = spare
        outsiders = [bot for bot in range(bots) if groups.of(bot) != groups.of(table[0])]
        if not outsiders:
            return
        if other := next((each for each in added if each[0] in outsiders), None):
            # An exchange leaves both bots with as many tables as they had.
            table[seat], other[0] = other[0], table[seat]
        else:
            plays = Counter(bot for each in kept for bot in each)
            table[seat] = min(outsiders, key=plays.__getitem__)
