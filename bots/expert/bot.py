"""Plays by what it has learned from playing itself, and looks a little ahead."""

import argparse
from functools import cache, partial
from typing import Any

import solitaire.lookahead
import tricks.lookahead
from network import WEIGHTS, Learned, Policy, load

from referee import sdk

PLAYERS = {
    "zheng-fen": tricks.lookahead,
    "yukon": tricks.lookahead,
    "yukon-solitaire": solitaire.lookahead,
}
BUDGETS = {"zheng-fen": 400, "yukon": 600, "yukon-solitaire": 300}


@cache
def networks(game: str) -> Learned:
    own = load(WEIGHTS / f"{game}.npz")
    return Learned(Policy(own["context"], own["scoring"]), own["judge"], own.get("reader", []))


def choose(turn: sdk.Turn[Any, Any], budget: int | None = None) -> object:
    game = turn.rules.name
    return PLAYERS[game].choose(turn, networks(game), BUDGETS[game] if budget is None else budget)


def read_budget() -> int | None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--budget",
        type=int,
        metavar="N",
        help="rollouts a move, or 0 not to look ahead; each game has its own default",
    )
    budget: int | None = parser.parse_args().budget
    if budget is not None and budget < 0:
        parser.error(f"--budget must be at least 0, not {budget}")
    return budget


if __name__ == "__main__":
    budget = read_budget()
    for game in PLAYERS:  # Before any clock runs.
        choose(sdk.new_game(game, seed=0).turn(), budget=0)
    sdk.run(partial(choose, budget=budget))
