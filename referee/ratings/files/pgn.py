"""Reads who played, who won and which games belong together from a PGN file."""

from __future__ import annotations

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

HEADINGS = ("White", "Black", "Result")

_TAG = r'\[\s*(\w+)\s+"((?:[^"\\\n]|\\.)*+)"\s*\]'
_START = re.compile(rf"(?:\s|[%;].*+)*+{_TAG}")
# A game's tags stand together. A comment is matched only to be passed over, as it may hold tags.
_COMMENT = r"\{[^}]*\}?|;.*"
_TAGS_OR_COMMENT = re.compile(rf"(?P<tags>(?:{_TAG}\s*)+)|{_COMMENT}")
_MOVE_OR_COMMENT = re.compile(rf"{_COMMENT}|([A-Za-z][\w@=+#-]*|0-0(?:-0)?)")
_BOOK = "{book"
"""The comment with which cutechess and fastchess mark each move of an opening."""
_FEWEST_PLIES_COMPARED = 20
"""A shorter game that ends without a mate may be a stub, or equal another by chance."""


class Game(NamedTuple):
    line: int
    cells: tuple[str, str, str]
    """The values of the tags in HEADINGS. A game of an unknown player has no result."""
    opening: str
    """The position and the book moves that the players were given, if any."""
    moves_hash: bytes
    """A hash of the game's moves, or nothing if they are too few to tell it from another game."""


def is_pgn(text: str) -> bool:
    return bool(_START.match(text))


def games_in(text: str) -> Iterator[Game]:
    sections = [each for each in _TAGS_OR_COMMENT.finditer(text) if each["tags"]]
    ends = [each.start() for each in sections[1:]] + [len(text)]
    line, counted = 1, 0
    for section, end in zip(sections, ends, strict=False):
        line, counted = line + text.count("\n", counted, section.start()), section.start()
        *without_moves, last = _games_of(section["tags"])
        yield from (_game(line, tags, "") for tags in without_moves)
        yield _game(line, last, text[section.end() : end])


def deals_of(games: Sequence[Game]) -> tuple[list[int], list[int]]:
    """Return each game's deal, and the first deal that gave the very same games as that one.

    A deal is a game, with the next in which its players had the same opening and the other colours.
    """
    deals: list[int] = []
    numbers: dict[Hashable, int] = {}
    deal_games: dict[int, set[Hashable]] = defaultdict(set)
    earlier = Counter[Hashable]()
    for index, game in enumerate(games):
        white, black, result = game.cells
        deal = index
        if game.opening and result != "*":
            earlier[seating := (game.opening, white, black)] += 1
            pair = game.opening, frozenset((white, black)), earlier[seating]
            deal = numbers.setdefault(pair, index)
        deals.append(deal)
        deal_games[deal].add((game.cells, game.moves_hash or index))
    firsts: dict[Hashable, int] = {}
    return deals, [firsts.setdefault(frozenset(deal_games[deal]), deal) for deal in deals]


def _game(line: int, tags: dict[str, str], movetext: str) -> Game:
    white, black, result = (tags.get(heading) or "?" for heading in HEADINGS)
    start, moves = tags.get("FEN", ""), _moves_in(movetext)
    is_distinctive = len(moves) >= _FEWEST_PLIES_COMPARED or "#" in "".join(moves[-1:])
    return Game(
        line,
        (white, black, "*" if "?" in (white, black) else result),
        start + " ".join(_moves_in(movetext.rpartition(_BOOK)[0])),
        hashlib.sha256(repr((start, moves)).encode()).digest() if is_distinctive else b"",
    )


def _moves_in(movetext: str) -> list[str]:
    return list(filter(None, _MOVE_OR_COMMENT.findall(movetext)))


def _games_of(section: str) -> list[dict[str, str]]:
    """Return the tags of each game in a run of tags, where a repeated tag begins another game."""
    games: list[dict[str, str]] = []
    for name, value in re.findall(_TAG, section):
        if not games or name in games[-1]:
            games.append({})
        games[-1][name] = re.sub(r"\\(.)", r"\1", value)
    return games
