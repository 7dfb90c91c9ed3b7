"""How often the 95% intervals hold the true rating: python -m benchmarks.interval_coverage"""

from __future__ import annotations

import argparse
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.simulated import rotations, solitaire_games, table_games
from referee.ratings import rate
from referee.ratings.scale import ELO_PER_LOGIT, MEAN_ELO

TRUE_ELO = np.array([-120.0, -20.0, 30.0, 110.0])
STRENGTH = TRUE_ELO / ELO_PER_LOGIT
SINGLES = rotations([0, 1, 2, 3])
PAIRINGS = [
    seating for order in ([0, 1, 2, 3], [0, 2, 1, 3], [0, 1, 3, 2]) for seating in rotations(order)
]

Design = Callable[[np.random.Generator, int], pd.DataFrame]


def one_table(seatings: list[list[int]], *, sides: int, luck: float, suit: float) -> Design:
    def play(rng: np.random.Generator, deals: int) -> pd.DataFrame:
        seated = np.tile(seatings, (deals, 1, 1))
        return table_games(rng, STRENGTH, seated, sides=sides, luck=luck, suit=suit)

    return play


DESIGNS: dict[str, Design] = {
    "single players, lucky cards": one_table(SINGLES, sides=4, luck=0.7, suit=0),
    "single players, deals suit bots": one_table(SINGLES, sides=4, luck=0.3, suit=0.7),
    "partners, lucky cards": one_table(PAIRINGS, sides=2, luck=0.7, suit=0),
    "partners, deals suit bots": one_table(PAIRINGS, sides=2, luck=0.3, suit=0.7),
    "solitaire": lambda rng, deals: solitaire_games(rng, STRENGTH, deals),
}


def coverage(design: Design, deals: int, tournaments: int) -> float:
    rng = np.random.default_rng(deals)
    truth = MEAN_ELO + TRUE_ELO
    covered = 0
    for _ in range(tournaments):
        table = rate(design(rng, deals)).table.sort_values("bot")
        covered += int(((table["elo_low"] <= truth) & (truth <= table["elo_high"])).sum())
    return covered / (tournaments * len(truth))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tournaments", type=int, default=600)
    tournaments = parser.parse_args().tournaments
    print(f"{'':32}{'30 deals':>10}{'200 deals':>11}")
    for title, design in DESIGNS.items():
        few, many = (coverage(design, deals, tournaments) for deals in (30, 200))
        print(f"{title:32}{few:10.1%}{many:11.1%}", flush=True)


if __name__ == "__main__":
    main()
