"""How often a ladder's 95% intervals hold the truth: python -m benchmarks.ladder_coverage"""

from __future__ import annotations

import argparse
import random

import numpy as np
import pandas as pd

from benchmarks.ladder_simulation import ANCHOR, MIN_DEALS, Simulation
from referee.contest.ladder.players import player_name
from referee.games.base import AnyRules
from referee.games.registry import find_game
from referee.ratings import rate
from referee.ratings.scale import MEAN_ELO

ENTRIES, FITS, BLOCKS_A_FIT, DEALS_A_BLOCK = 16, 10, 25, 4


def one_ladder(rules: AnyRules, seed: int) -> tuple[float, float]:
    """The shares of the ranked versions' ratings, and of their gains, that are covered."""
    ladder, rng, blocks = Simulation(rules, ENTRIES, seed), random.Random(seed), []
    for fit in range(FITS):
        for entry in list(ladder.versions):
            if fit == 0 or rng.random() < 0.2:
                ladder.upload(entry)
        blocks += [ladder.block(DEALS_A_BLOCK).seats for _ in range(BLOCKS_A_FIT)]
        seats = pd.concat(blocks, ignore_index=True)
        blocks, rated = [seats], rate(seats, anchor=(ANCHOR, MEAN_ELO))
        table = rated.table.set_index("bot").dropna(subset="elo")
        ladder.learn(table["elo"].to_dict())

    ratings, gains, truth = [], [], ladder.truth
    deals = seats.groupby("bot")["deal"].nunique()
    for entry, version in ladder.versions.items():
        new, old = player_name(entry, version), player_name(entry, version - 1)
        if deals.get(new, 0) >= MIN_DEALS:
            ratings.append(table["elo_low"][new] <= truth[new] <= table["elo_high"][new])
            if gain := rated.difference(new, old):
                gains.append(gain.low <= truth[new] - truth[old] <= gain.high)
    return float(np.mean(ratings)), float(np.mean(gains))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ladders", type=int, default=200)
    ladders = parser.parse_args().ladders
    print("Covered, with the standard error between ladders:")
    for game in ("zheng-fen", "yukon"):
        shares = np.array([one_ladder(find_game(game).create(4, {}), n) for n in range(ladders)])
        mean, error = shares.mean(axis=0), shares.std(axis=0) / np.sqrt(ladders)
        ratings, gains = (f"{m:.1%} ± {e:.1%}" for m, e in zip(mean, error, strict=True))
        print(f"{game:10} ratings {ratings}, gains over the last version {gains}", flush=True)


if __name__ == "__main__":
    main()
