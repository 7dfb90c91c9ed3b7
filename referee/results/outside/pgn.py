"""Reads who played and who won from the tags of a PGN file, as cutechess and fastchess write it."""

from __future__ import annotations

import re
from collections.abc import Iterator

HEADINGS = ("White", "Black", "Result")

_TAG = r'\[\s*(\w+)\s+"((?:[^"\\\n]|\\.)*+)"\s*\]'
_START = re.compile(rf"(?:\s|[%;].*+)*+{_TAG}")
# A game's tags stand together. A comment is matched only to be passed over, as it may hold tags.
_TAGS_OR_COMMENT = re.compile(rf"(?P<tags>(?:{_TAG}\s*)+)|\{{[^}}]*\}}?|;.*")


def is_pgn(text: str) -> bool:
    return bool(_START.match(text))


def games_in(text: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each game's first line and its cells. A game of an unknown player has no result."""
    line, counted = 1, 0
    for section in _TAGS_OR_COMMENT.finditer(text):
        line, counted = line + text.count("\n", counted, section.start()), section.start()
        for tags in _games_of(section["tags"] or ""):
            white, black, result = (tags.get(heading) or "?" for heading in HEADINGS)
            yield line, [white, black, "*" if "?" in (white, black) else result]


def _games_of(section: str) -> list[dict[str, str]]:
    """Games without moves follow each other directly, so a repeated tag begins another."""
    games: list[dict[str, str]] = []
    for name, value in re.findall(_TAG, section):
        if not games or name in games[-1]:
            games.append({})
        games[-1][name] = re.sub(r"\\(.)", r"\1", value)
    return games
