"""Plays by what it has learned from playing itself. train.py is how it learned."""

from functools import cache
from typing import Any

import solitaire
from network import WEIGHTS, Layers, Policy, load

from referee import sdk

GAMES = ("zheng-fen", "yukon", "yukon-solitaire")


@cache
def networks(game: str) -> dict[str, Layers]:
    return load(WEIGHTS / f"{game}.npz")


def choose(turn: sdk.Turn[Any, Any]) -> object:
    learned = networks(turn.rules.name)
    if turn.rules.name == "yukon-solitaire":
        return solitaire.choose(turn, learned["judge"])
    return Policy(**learned).moves([turn])[0]


if __name__ == "__main__":
    for game in GAMES:  # Before any clock runs.
        choose(sdk.new_game(game, seed=0).turn())
    sdk.run(choose)
