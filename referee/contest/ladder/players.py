"""Each version is a player of its own, with a name of its own in the store."""

from __future__ import annotations

import re

_OF_AN_ENTRY = re.compile(r"(.+) v([0-9]+)", re.DOTALL)


def player_name(entry: str, version: int) -> str:
    return f"{entry} v{version}"


def entry_and_version(player: str) -> tuple[str, int] | None:
    """None for one of the organiser's bots."""
    found = _OF_AN_ENTRY.fullmatch(player)
    return (found[1], int(found[2])) if found else None
