"""The rules that self-play practises: mostly the usual ones, but every option now and then."""

from __future__ import annotations

from typing import Any

import numpy as np

from referee import sdk

SetUp = dict[str, Any]
"""The arguments of `sdk.new_game`."""


def zheng_fen(rng: np.random.Generator) -> SetUp:
    rules = dict(_one_of(rng, ({"hands": 1}, 0.76), ({"hands": 3}, 0.06), ({}, 0.18)))
    rules["twos_in_runs"] = _one_of(rng, (True, 0.92), (False, 0.08))
    rules["wild_jokers"] = _one_of(rng, ("ordinary", 0.92), ("sets", 0.08))
    rules["last_player_gives"] = _one_of(rng, ("all", 0.88), ("tricks", 0.06), ("cards", 0.06))
    return {"players": _one_of(rng, (4, 0.76), (3, 0.08), (5, 0.08), (6, 0.08)), "rules": rules}


def yukon(rng: np.random.Generator) -> SetUp:
    players = _one_of(rng, (4, 0.6), (3, 0.15), (5, 0.25))
    partnerships = players == 4 and _one_of(rng, (True, 0.9), (False, 0.1))
    return {"players": players, "rules": {"partnerships": partnerships}}


def solitaire(rng: np.random.Generator) -> SetUp:
    return {"rules": {"empty_column": _one_of(rng, ("ordered", 0.7), ("kings", 0.2), ("any", 0.1))}}


def rules_for(game: str, rng: np.random.Generator) -> Any:
    """Of a game for several players."""
    return sdk.new_game(game, **(yukon(rng) if game == "yukon" else zheng_fen(rng))).rules


def _one_of(rng: np.random.Generator, *choices: tuple[Any, float]) -> Any:
    return choices[rng.choice(len(choices), p=[chance for _, chance in choices])][0]
