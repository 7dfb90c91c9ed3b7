"""What `--by score` and `same_deals` save: python -m benchmarks.duel_savings

`greedy` plays real single hands against a copy that slips in one turn of seven, which costs about
the 20 Elo that a duel looks for by default. Duels are then drawn from those deals, with each test's
upper bound set to the lead over all of them, so that both tests look for the same difference. For
equal bots, a coin says which bot had which result.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Callable, Sequence
from statistics import fmean, variance
from typing import NamedTuple

from referee.games.base import AnyRules
from referee.games.deal import Deal
from referee.games.registry import find_game
from referee.games.turn import AnyTurn
from referee.ratings import LeadTest, SequentialTest, Verdict
from referee.ratings.scale import elo_of
from referee.sdk.builtin import Player, player
from referee.sdk.matches import deal_scores

ERROR_RATE = 0.05


class Result(NamedTuple):
    share: float
    lead: float
    widest: float


def slipping(one_in: int) -> Player:
    """It slips with the same cards every time, as a change to a bot would."""
    greedy = player("greedy")

    def choose(turn: AnyTurn) -> object:
        lot, move = divmod(hash(tuple(turn.view.hand)), len(turn.legal))
        return greedy(turn) if lot % one_in else turn.legal[move]

    return choose


def results(rules: AnyRules, pair: Sequence[Player], deals: int) -> list[Result]:
    found = []
    for number in range(1, deals + 1):
        games = deal_scores(rules, pair, Deal.from_seed(1, (), number))
        leads = [fmean(ours) - fmean(theirs) for ours, theirs in games]
        shares = [(x > y) + (x == y) / 2 for ours, theirs in games for x in ours for y in theirs]
        found.append(Result(fmean(shares), fmean(leads), max(map(abs, leads))))
    return found


def by_wins(pool: Sequence[Result], draw: Callable[[], Result]) -> tuple[Verdict, int]:
    test = SequentialTest(0, elo_of(fmean(each.share for each in pool)), ERROR_RATE, ERROR_RATE)
    while not test.verdict:
        test.add(draw().share)
    return test.verdict, test.deals


def by_score(pool: Sequence[Result], draw: Callable[[], Result]) -> tuple[Verdict, int]:
    test = LeadTest(0, fmean(each.lead for each in pool), ERROR_RATE, ERROR_RATE)
    deals, widest = 0, 0.0
    while not test.verdict:
        result, deals = draw(), deals + 1
        widest = max(widest, result.widest)
        test.add(result.lead, widest / 2)
    return test.verdict, deals


def compare_tests(pool: Sequence[Result], duels: int) -> None:
    rng, lengths = random.Random(1), []
    mirrored = [*pool, *(Result(1 - share, -lead, widest) for share, lead, widest in pool)]
    for test in (by_wins, by_score):
        level = [test(pool, lambda: rng.choice(mirrored)) for _ in range(duels)]
        ahead = [test(pool, lambda: rng.choice(pool)) for _ in range(duels)]
        alpha = fmean(verdict is Verdict.BETTER for verdict, _ in level)
        beta = fmean(verdict is Verdict.NOT_BETTER for verdict, _ in ahead)
        lengths.append(fmean(deals for _, deals in level + ahead))
        errors = f"false better {alpha:.1%}, false not better {beta:.1%}"
        print(f"  {test.__name__}: {lengths[-1]:.0f} deals a duel, {errors}", flush=True)
    print(f"  by score saves {1 - lengths[1] / lengths[0]:.0%}")


def compare_deals(rules: AnyRules, deals: int) -> None:
    """Both versions meet a third bot, and the gap between their shares is wanted."""
    old, new = (
        [each.share for each in results(rules, (version, slipping(3)), deals)]
        for version in (player("greedy"), slipping(20))
    )
    paired = variance([a - b for a, b in zip(old, new, strict=True)])
    print(f"  same_deals takes {paired / (variance(old) + variance(new)):.0%} of the deals")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=8000)
    parser.add_argument("--duels", type=int, default=400, help="on each bound, for each test")
    args = parser.parse_args()
    for game in ("yukon", "zheng-fen"):
        rules = find_game(game).create(4, {"hands": 1})
        pool = results(rules, (player("greedy"), slipping(7)), args.deals)
        share, lead, _ = map(fmean, zip(*pool, strict=True))
        print(f"{game}: the slips cost {elo_of(share):.1f} Elo and {lead:.2f} points")
        compare_tests(pool, args.duels)
        compare_deals(rules, args.deals // 8)


if __name__ == "__main__":
    main()
