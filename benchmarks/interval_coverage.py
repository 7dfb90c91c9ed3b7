"""How often 95% intervals hold the true Elo or score: python -m benchmarks.interval_coverage"""

from __future__ import annotations

import argparse
import itertools
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.simulated import Floats, rotations, seat_rows, solitaire_games, table_games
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


ScoreDesign = Callable[[np.random.Generator, int], tuple[pd.DataFrame, Floats]]
"""A function that returns seat rows, and each bot's true mean score against all the others."""


def performing(title: str, truth: Floats) -> ScoreDesign:
    """Return one of the designs above, where a side scores its strength plus Gumbel noise."""
    return lambda rng, deals: (DESIGNS[title](rng, deals), truth + np.euler_gamma)


def two_seats(
    bots: int, tables: int | None = None, *, chips: bool = False, suited: float = 0
) -> ScoreDesign:
    """Return a game of two seats in which a bot's score depends on its opponent too.

    With `chips`, one wins what the other loses, and the stakes of a deal are log-normal. `suited`
    is the spread of a further part that belongs to the pair, and to neither bot.
    """

    def play(rng: np.random.Generator, deals: int) -> tuple[pd.DataFrame, Floats]:
        takes, gives = rng.normal(0, 0.3, (2, bots))
        means = takes[:, None] + (-takes if chips else gives) + rng.normal(0, suited, (bots, bots))
        pairs = list(itertools.combinations(range(bots), 2))
        # Neighbours in strength meet, as on a ladder, so raw means would mislead.
        place = takes.argsort().argsort()
        pairs.sort(key=lambda pair: abs(place[pair[0]] - place[pair[1]]))
        seated = np.repeat([rotations(pair) for pair in pairs[:tables]], deals, axis=0)
        noise = rng.standard_normal((len(seated), 1, 2)) + rng.standard_normal(seated.shape)
        if chips:
            noise = (noise - noise[:, :, ::-1]) * rng.lognormal(size=(len(seated), 1, 1)) / 4
        score = means[seated, seated[:, :, ::-1]] + noise
        place = 1 + (score < score[:, :, ::-1])
        deal, rotation, side = np.indices(seated.shape).reshape(3, -1)
        columns = (each.ravel() for each in (seated, score, place))
        truth = (means.sum(axis=1) - means.diagonal()) / (bots - 1)
        return seat_rows(2 * deal + rotation, deal, side, *columns), truth

    return play


WITH_ANY_PARTNER = (STRENGTH + (STRENGTH.sum() - STRENGTH) / 3) / 2
SCORE_DESIGNS: dict[str, ScoreDesign] = {
    **{
        title: performing(title, WITH_ANY_PARTNER if "partners" in title else STRENGTH)
        for title in DESIGNS
    },
    "chips, with rare large pots": two_seats(4, chips=True),
    "pairs that suit each other": two_seats(4, suited=0.3),
    "12 bots meet their neighbours": two_seats(12, tables=24),
    "the same, and pairs suit": two_seats(12, tables=24, suited=0.3),
}


def score_coverage(design: ScoreDesign, deals: int, tournaments: int) -> float:
    rng = np.random.default_rng(deals)
    covered = []
    for _ in range(tournaments):
        seats, truth = design(rng, deals)
        table = rate(seats, by="score").table.sort_values("bot")
        covered.append(((table["score_low"] <= truth) & (truth <= table["score_high"])).mean())
    return float(np.mean(covered))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tournaments", type=int, default=600)
    parser.add_argument("--by", choices=["wins", "score"], default="wins")
    arguments = parser.parse_args()
    print(f"{'':32}{'30 deals':>10}{'200 deals':>11}")
    for title in SCORE_DESIGNS if arguments.by == "score" else DESIGNS:
        few, many = (
            score_coverage(SCORE_DESIGNS[title], deals, arguments.tournaments)
            if arguments.by == "score"
            else coverage(DESIGNS[title], deals, arguments.tournaments)
            for deals in (30, 200)
        )
        print(f"{title:32}{few:10.1%}{many:11.1%}", flush=True)


if __name__ == "__main__":
    main()
