"""The rules of every game. Pure: no input or output, no clock and no protobuf."""

from __future__ import annotations

import functools
import importlib
import re

from referee.games.base import AnyGame
from referee.games.options import suggest

PACKAGES = {"zheng-fen": "zheng_fen", "yukon": "yukon", "yukon-solitaire": "solitaire"}
"""Each game's name, and the name of its package here, of its codec and of its viewer."""


@functools.lru_cache(maxsize=32)
def find_game(name: str) -> type[AnyGame]:
    """The game of this name, whatever its letter case and whatever stands between its words."""
    for known, package in PACKAGES.items():
        if _letters(known) == _letters(name):
            game: type[AnyGame] = importlib.import_module(f"{__name__}.{package}").GAME
            return game
    raise ValueError(f'there is no game "{name}". {suggest(name, PACKAGES)}')


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
