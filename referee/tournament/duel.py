"""Deciding a duel: the deals go to the sequential test one by one, in schedule order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from referee.config.tournament import Tournament
from referee.ratings import SequentialTest, deal_shares
from referee.results.records import deal_names
from referee.results.store.reader import DealSeat, Store
from referee.schedule import seating

_DEALS_AT_A_TIME = 1024
_WORST_DEALS = 5


@dataclass(frozen=True, order=True)
class DealResult:
    share: float
    """Of A's comparisons with B."""
    score_lead: float
    """A's mean score less B's."""
    deal: int
    game: int
    """The one in which A fell furthest behind."""


@dataclass(frozen=True)
class DuelSummary:
    """Its fields are the keys of the JSON."""

    a: str
    b: str
    verdict: str
    """One of: better, not better, undecided."""
    elo: float | None
    elo_low: float | None
    elo_high: float | None
    deals: int
    games: int
    llr: float
    elo0: float
    elo1: float
    alpha: float
    beta: float
    faults: dict[str, int]
    withdrawn: dict[str, str]
    results: str
    worst_deals: list[DealResult]


class Judge:
    def __init__(self, tournament: Tournament, test: SequentialTest) -> None:
        self.a, self.b = (program.name for program in tournament.programs)
        self.test = test
        self.games = 0
        self.worst: list[DealResult] = []
        """Deals that A lost to B, the worst first."""
        self._rules = tournament.rules
        self._read = 0
        self._over = False

    def enough(self, store: Store) -> int | None:
        """Read the deals that have come in. Returns how many it took, once the duel is over."""
        while not self._over and not (seats := self._next_deals(store)).empty:
            shares = deal_shares(seats.assign(table=0, withdrawn=False), self.a, self.b)
            for result, games, stand_ins in self._summaries(seats, shares):
                self._read += 1
                self.games += games
                if not stand_ins:
                    self.test.add(result.share)
                    if (result.share, result.score_lead) < (0.5, 0):
                        self.worst = sorted([*self.worst, result])[:_WORST_DEALS]
                if stand_ins or self.test.verdict:
                    self._over = True
                    break
        return self._read if self._over else None

    def summary(self, store: Store) -> DuelSummary:
        test, lead = self.test, self.test.estimate
        faults = Counter(fault.bot for fault in store.faults())
        return DuelSummary(
            a=self.a,
            b=self.b,
            verdict=test.verdict or "undecided",
            elo=lead.elo if lead else None,
            elo_low=lead.low if lead else None,
            elo_high=lead.high if lead else None,
            deals=self._read,
            games=self.games,
            llr=test.llr,
            elo0=test.elo0,
            elo1=test.elo1,
            alpha=test.alpha,
            beta=test.beta,
            faults={bot: faults[bot] for bot in (self.a, self.b)},
            withdrawn={bot.name: bot.withdrawn for bot in store.field if bot.withdrawn},
            results=str(store.folder),
            worst_deals=self.worst,
        )

    def _next_deals(self, store: Store) -> pd.DataFrame:
        """The seats of the unread deals, up to the first that is not complete."""
        rules, first = self._rules, self._read + 1
        names = deal_names(rules, [self.a, self.b])
        rows = store.seats_of_deals(names, first, first + _DEALS_AT_A_TIME)
        seats = pd.DataFrame(rows, columns=DealSeat._fields)
        size = seating.table_size(rules.sides, mixed=False, bots=2)
        cycle, tables = seating.cycle(rules.sides, False, size), 2 // size
        games_in = seats.groupby("number")["game"].nunique()
        complete = self._read
        while games_in.get(complete + 1) == tables * len(cycle[complete % len(cycle)]):
            complete += 1
        seats = seats[seats["number"] <= complete].astype({"forfeit": bool})
        return seats.assign(side=seats["seat"].map(dict(enumerate(rules.sides))))

    def _summaries(
        self, seats: pd.DataFrame, shares: pd.Series
    ) -> Iterator[tuple[DealResult, int, bool]]:
        """For each deal: its result, its count of games, and whether a bot was withdrawn in it."""
        by_game = seats.pivot_table("score", ["deal", "game"], "bot", "mean")
        by_deal = by_game.groupby("deal").mean()
        # In a solitaire B is not in A's game, so its score for the deal stands in.
        rival = by_game[self.b].fillna(by_game[self.b].groupby("deal").transform("mean"))
        worst_games = (by_game[self.a] - rival).groupby("deal").idxmin().str[1]
        deals = seats.groupby("deal", sort=False).agg({"game": "nunique", "stand_ins": "any"})
        leads = by_deal[self.a] - by_deal[self.b]
        for deal, games, stand_ins in deals.itertuples(name=None):
            share, lead, game = float(shares[deal]), float(leads[deal]), int(worst_games[deal])
            yield DealResult(share, lead, deal, game), games, stand_ins
