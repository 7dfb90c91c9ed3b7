"""Which games there are, and finding the parts of each in its folder."""

from __future__ import annotations

import functools
import importlib
import re
from typing import Any

from referee.games.base import AnyGame
from referee.games.narration import AnyNarrator
from referee.games.options import suggest

PACKAGES = {"zheng-fen": "zheng_fen", "yukon": "yukon", "yukon-solitaire": "solitaire"}
"""Each game's name, and that of its folder here and of its fields in the protocol."""
NAMES = tuple(PACKAGES)
DEFAULT = NAMES[0]


@functools.lru_cache(maxsize=32)
def find_game(name: str) -> type[AnyGame]:
    """The game of this name, whatever its letter case and whatever stands between its words."""
    for known, package in PACKAGES.items():
        if _letters(known) == _letters(name):
            game: type[AnyGame] = importlib.import_module(f"{__package__}.{package}").GAME
            return game
    raise ValueError(f'there is no game "{name}". {suggest(name, NAMES)}')


def codec_in(package: str) -> Any:
    """A `protocol.codec.Codec`. Like the narrator, it is loaded only when it is wanted."""
    return importlib.import_module(f"{__package__}.{package}.codec").CODEC


def narrator_of(rules: AnyGame) -> type[AnyNarrator]:
    module = importlib.import_module(f"{__package__}.{PACKAGES[rules.name]}.narrator")
    narrator: type[AnyNarrator] = module.NARRATOR
    return narrator


def starter_of(rules: AnyGame) -> bytes:
    """The source of a first bot in Python."""
    from importlib import resources  # Not at the top, where every bot would pay for it.

    folder = resources.files(f"{__package__}.{PACKAGES[rules.name]}")
    return folder.joinpath("starter.py").read_bytes()


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
