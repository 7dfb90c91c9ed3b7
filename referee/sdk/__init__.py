"""What a Python bot imports."""

import importlib
from typing import TYPE_CHECKING

from referee.games.base import IllegalMove, State
from referee.games.cards import Card
from referee.games.events import Event
from referee.games.turn import Turn
from referee.sdk.arrays import actions, features, observation
from referee.sdk.client import run, run_batch
from referee.sdk.turn import load_turn

if TYPE_CHECKING:
    from referee.sdk.builtin import player
    from referee.sdk.local import new_game, play_game
    from referee.sdk.matches import match

__all__ = [
    "Card",
    "Event",
    "IllegalMove",
    "State",
    "Turn",
    "actions",
    "features",
    "load_turn",
    "match",
    "new_game",
    "observation",
    "play_game",
    "player",
    "run",
    "run_batch",
]

# Imported when first used: a bot is started many times, and seldom needs these in a tournament.
_HOMES = {"match": "matches", "new_game": "local", "play_game": "local", "player": "builtin"}

if not TYPE_CHECKING:  # A type checker must still find a mistyped name.

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
