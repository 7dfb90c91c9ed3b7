"""Plays by what it has learned from playing itself, and looks a little ahead."""

import argparse
from functools import cache, partial
from typing import Any

import solitaire.lookahead
import tricks.lookahead
from network import WEIGHTS, Layers, Policy, load

from referee import sdk

PLAYERS = {
    "zheng-fen": tricks.lookahead,
    "yukon": tricks.lookahead,
    "yukon-solitaire": solitaire.lookahead,
}
DEFAULT_BUDGET = 160


@cache
def networks(game: str) -> tuple[Policy, Layers]:
    learned = load(WEIGHTS / f"{game}.npz")
    return Policy(learned["context"], learned["scoring"]), learned["judge"]


def choose(turn: sdk.Turn[Any, Any], budget: int = DEFAULT_BUDGET) -> object:
    game = turn.rules.name
    return PLAYERS[game].choose(turn, *networks(game), budget)


def read_budget() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--budget",
        type=int,
        default=DEFAULT_BUDGET,
        metavar="N",
        help="the most rollouts a move; 0 plays at first sight",
    )
    budget: int = parser.parse_args().budget
    if budget < 0:
        parser.error(f"--budget must be at least 0, not {budget}")
    return budget


if __name__ == "__main__":
    budget = read_budget()
    for game in PLAYERS:  # Before any clock runs.
        choose(sdk.new_game(game, seed=0).turn(), budget=0)
    sdk.run(partial(choose, budget=budget))
