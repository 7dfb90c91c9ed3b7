"""How often a duel's verdict is wrong: python -m benchmarks.duel_errors

A's true lead is put exactly on each bound in turn, which is where an error is most likely. With
--coverage it is put between them too, and the intervals are counted that hold it.
"""

from __future__ import annotations

import argparse
import random
import statistics
from collections.abc import Callable
from functools import partial

from referee.ratings import SequentialTest, Verdict
from referee.ratings.paired import PairedTest
from referee.ratings.scale import Estimate, expected_share
from referee.ratings.sequential import WIDENING_AFTER_A_VERDICT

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


def duel_against(
    rng: random.Random, opponent: float, elo: float, alpha: float, beta: float
) -> PairedTest:
    """Both play two games a deal against an opponent that is so many Elo above B.

    In half of the games the cards are so telling that both bots have the same luck.
    """
    test = PairedTest(SequentialTest(ELO0, ELO1, alpha, beta))
    chances = expected_share(elo - opponent), expected_share(-opponent)
    while test.verdict is None:
        lots = [(lot := rng.random(), lot if rng.random() < 0.5 else rng.random()) for _ in "ab"]
        test.add(*(sum(lot[bot] < chances[bot] for lot in lots) / 2 for bot in (0, 1)))
    return test


def holds(estimate: Estimate | None, elo: float) -> bool:
    assert estimate
    low, high = estimate.low, estimate.high
    return (low is None or low < elo) and (high is None or elo < high)


def print_coverage(duels: int, alpha: float, beta: float) -> None:
    print(f"{'true lead':>10}{'ordinary':>10}{'widened':>10}{'mean error':>12}")
    for elo in (ELO0, ELO1 / 4, ELO1 / 2, ELO1, 2 * ELO1):
        rng = random.Random(1)
        tests = [duel(rng, two_games, elo, alpha, beta) for _ in range(duels)]
        ordinary, widened = (
            statistics.fmean(holds(test.widened_estimate(widening), elo) for test in tests)
            for widening in (1, WIDENING_AFTER_A_VERDICT)
        )
        error = statistics.fmean(each.elo - elo for test in tests if (each := test.estimate))
        print(f"{elo:10g}{ordinary:10.1%}{widened:10.1%}{error:+12.1f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=4000)
    parser.add_argument("--alpha", type=float, default=0.05)
    parser.add_argument("--beta", type=float, default=0.05)
    parser.add_argument("--coverage", action="store_true")
    args = parser.parse_args()
    print(f"Elo bounds {ELO0} and {ELO1}, alpha {args.alpha}, beta {args.beta}")
    if args.coverage:
        print_coverage(args.duels, args.alpha, args.beta)
        return
    print(f"{'':16}{'false better':>14}{'false not better':>18}{'mean deals':>12}")
    kinds = {deals.__name__: partial(duel, deals=deals) for deals in KINDS}
    kinds |= {f"against {elo:+} Elo": partial(duel_against, opponent=elo) for elo in (0, -300)}
    for name, play in kinds.items():
        rng = random.Random(1)
        level, ahead = (
            [play(rng, elo=elo, alpha=args.alpha, beta=args.beta) for _ in range(args.duels)]
            for elo in (ELO0, ELO1)
        )
        alpha = statistics.fmean(test.verdict is Verdict.BETTER for test in level)
        beta = statistics.fmean(test.verdict is Verdict.NOT_BETTER for test in ahead)
        length = statistics.fmean(test.deals for test in level + ahead)
        print(f"{name:16}{alpha:14.1%}{beta:18.1%}{length:12.0f}", flush=True)


if __name__ == "__main__":
    main()
