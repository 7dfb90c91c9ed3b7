"""Each version is a player of its own, with a name of its own in the store."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from referee.contest.entries.storage import Entrant

RESERVED_NAMES = re.compile(r".+ v[0-9]+", re.DOTALL)
"""Any of these could become the name of an entry's version, so no house bot may have one."""


class Player(NamedTuple):
    """One version of an entry."""

    entry: str
    version: int
    replaces: int
    """The version that was playing when this one was accepted, or 0."""

    @property
    def name(self) -> str:
        return player_name(self.entry, self.version)

    @property
    def predecessor(self) -> str:
        """Return the name of the player that this version replaced."""
        return player_name(self.entry, self.replaces)


def player_name(entry: str, version: int) -> str:
    return f"{entry} v{version}"


def players_of(entrant: Entrant) -> Iterator[Player]:
    """Yield every version that an entry has had, even if its files have been deleted."""
    for version in range(1, max(entrant.versions, default=0) + 1):
        kept = entrant.record.versions.get(version)
        yield Player(entrant.name, version, (kept and kept.replaces) or version - 1)
