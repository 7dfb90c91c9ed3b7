"""How often a duel's verdict is wrong: python -m benchmarks.duel_errors

A's true lead is put exactly on each bound in turn, which is where an error is most likely.
"""

from __future__ import annotations

import argparse
import random
import statistics
from collections.abc import Callable

from referee.ratings import SequentialTest, Verdict
from referee.ratings.scale import expected_share

Deals = Callable[[random.Random, float], float]
"""Draws one deal's share, given the true mean share."""


def two_games(rng: random.Random, mean: float) -> float:
    """The cards decide half the deals, and each bot then wins one game."""
    if rng.random() < 0.5:
        return 0.5
    return sum(rng.random() < 2 * mean - 0.5 for _ in range(2)) / 2


def four_rotations(rng: random.Random, mean: float) -> float:
    """A deal that suits one bot does so in all of its twelve comparisons."""
    chance = mean + rng.choice((-0.2, 0.2))
    return sum(rng.random() < chance for _ in range(12)) / 12


def all_or_nothing(rng: random.Random, mean: float) -> float:
    return float(rng.random() < mean)


def rare_disasters(rng: random.Random, mean: float) -> float:
    """A is a little ahead in nearly every deal, and loses all of the others."""
    return 0.5625 if rng.random() < mean / 0.5625 else 0.0


KINDS = (two_games, four_rotations, all_or_nothing, rare_disasters)
ELO0, ELO1 = 0, 30


def duel(rng: random.Random, deals: Deals, elo: float, alpha: float, beta: float) -> SequentialTest:
    test = SequentialTest(ELO0, ELO1, alpha, beta)
    mean = expected_share(elo)
    while test.verdict is None:
        test.add(deals(rng, mean))
    return test


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=4000)
    parser.add_argument("--alpha", type=float, default=0.05)
    parser.add_argument("--beta", type=float, default=0.05)
    args = parser.parse_args()
    print(f"Elo bounds {ELO0} and {ELO1}, alpha {args.alpha}, beta {args.beta}")
    print(f"{'':16}{'false better':>14}{'false not better':>18}{'mean deals':>12}")
    for deals in KINDS:
        rng = random.Random(1)
        level, ahead = (
            [duel(rng, deals, elo, args.alpha, args.beta) for _ in range(args.duels)]
            for elo in (ELO0, ELO1)
        )
        alpha = statistics.fmean(test.verdict is Verdict.BETTER for test in level)
        beta = statistics.fmean(test.verdict is Verdict.NOT_BETTER for test in ahead)
        length = statistics.fmean(test.deals for test in level + ahead)
        print(f"{deals.__name__:16}{alpha:14.1%}{beta:18.1%}{length:12.0f}", flush=True)


if __name__ == "__main__":
    main()
