"""Plays each game as a sensible beginner would, without looking ahead."""

from collections.abc import Callable
from typing import Any

import solitaire
import yukon
import zheng_fen

from referee import sdk

PLAYERS: dict[str, Callable[[sdk.Turn[Any, Any]], object]] = {
    "zheng-fen": zheng_fen.choose,
    "yukon": yukon.choose,
    "yukon-solitaire": solitaire.choose,
}


def choose(turn: sdk.Turn[Any, Any]) -> object:
    return PLAYERS[turn.rules.name](turn)


if __name__ == "__main__":
    sdk.run(choose)
