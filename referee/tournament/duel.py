"""Deciding a duel: the deals go to a sequential test one by one, in schedule order."""

from __future__ import annotations

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from operator import attrgetter
from statistics import fmean

from referee.config.tournament import Tournament
from referee.games import seating
from referee.means import Mean
from referee.ratings import LeadTest, SequentialTest
from referee.results.store.reader import DealSeat, Store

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
    points: float | None
    points_low: float | None
    points_high: float | None
    deals: int
    games: int
    by: str
    llr: float
    elo0: float
    elo1: float
    points0: float | None
    points1: float | None
    alpha: float
    beta: float
    faults: dict[str, int]
    withdrawn: dict[str, str]
    results: str
    worst_deals: list[DealResult]


class Judge:
    def __init__(
        self, tournament: Tournament, by_wins: SequentialTest, by_score: LeadTest | None = None
    ) -> None:
        """With `by_score`, that test decides, and the other only gives the Elo."""
        self.a, self.b = (program.name for program in tournament.programs)
        self.by_wins = by_wins
        self.test = by_score or by_wins
        self.lead = Mean()
        self.games = 0
        self.worst: list[DealResult] = []
        """Deals that A lost to B, the worst first."""
        self._by_score = by_score
        self._rules = tournament.rules
        self._read = 0
        self._widest = 0.0
        self._over = False

    def enough(self, store: Store, stop_early: bool = True) -> int | None:
        """Read the deals that have come in. Returns how many it took, once the duel is over."""
        while not self._over and (deals := list(self._next_deals(store))):
            for seats in deals:
                self._read += 1
                self.games += len({seat.game for seat in seats})
                if not (withdrawn := any(seat.stand_ins for seat in seats)):
                    self._count(self._result(seats))
                if withdrawn or (stop_early and self.test.verdict):
                    self._over = True
                    break
        return self._read if self._over else None

    def summary(self, store: Store) -> DuelSummary:
        wins, score, elo, lead = self.by_wins, self._by_score, self.by_wins.estimate, self.lead
        faults = Counter(fault.bot for fault in store.faults())
        return DuelSummary(
            a=self.a,
            b=self.b,
            verdict=self.test.verdict or "undecided",
            elo=elo.elo if elo else None,
            elo_low=elo.low if elo else None,
            elo_high=elo.high if elo else None,
            points=lead.value if lead.count else None,
            points_low=lead.value - lead.margin if lead.count > 1 else None,
            points_high=lead.value + lead.margin if lead.count > 1 else None,
            deals=self._read,
            games=self.games,
            by="score" if score else "wins",
            llr=self.test.llr,
            elo0=wins.elo0,
            elo1=wins.elo1,
            points0=score.points0 if score else None,
            points1=score.points1 if score else None,
            alpha=wins.alpha,
            beta=wins.beta,
            faults={bot: faults[bot] for bot in (self.a, self.b)},
            withdrawn={bot.name: bot.withdrawn for bot in store.field if bot.withdrawn},
            results=str(store.folder),
            worst_deals=self.worst,
        )

    def _count(self, result: DealResult) -> None:
        self.by_wins.add(result.share)
        self.lead.add(result.score_lead)
        if self._by_score:
            fewest_rotations = 1 if self._rules.has_one_side else 2
            self._by_score.add(result.score_lead, self._widest / fewest_rotations)
        if (result.share, result.score_lead) < (0.5, 0):
            self.worst = sorted([*self.worst, result])[:_WORST_DEALS]

    def _next_deals(self, store: Store) -> Iterator[list[DealSeat]]:
        """The seats of each unread deal, up to the first that is not complete."""
        sides, first = self._rules.sides, self._read + 1
        size = seating.table_size(sides, mixed=False, bots=2)
        cycle, tables = seating.cycle(sides, False, size), 2 // size
        names = store.deal_names([self.a, self.b])
        rows = store.seats_of_deals(names, first, first + _DEALS_AT_A_TIME)
        for due, (number, group) in enumerate(itertools.groupby(rows, attrgetter("number")), first):
            seats = list(group)
            games = tables * len(cycle[(due - 1) % len(cycle)])
            if number != due or len(seats) < games * len(sides):
                return
            yield seats

    def _result(self, seats: Sequence[DealSeat]) -> DealResult:
        """A contest is a game, or in a solitaire both bots' games."""
        alone = self._rules.has_one_side
        contests: dict[int, dict[str, list[DealSeat]]] = defaultdict(lambda: defaultdict(list))
        for seat in seats:
            contests[0 if alone else seat.game][seat.bot].append(seat)

        def standing(seat: DealSeat) -> float:
            return math.inf if seat.forfeit else -seat.score if alone else seat.place

        shares, leads = [], {}
        for ours, theirs in ((each[self.a], each[self.b]) for each in contests.values()):
            pairs = itertools.product(map(standing, ours), map(standing, theirs))
            shares += [(mine < other) + (mine == other) / 2 for mine, other in pairs]
            lead = fmean(seat.score for seat in ours) - fmean(seat.score for seat in theirs)
            self._widest = max(self._widest, abs(lead))
            # A stand-in's points are no bot's, so a forfeit counts as the widest loss so far.
            blame = any(seat.forfeit for seat in theirs) - any(seat.forfeit for seat in ours)
            leads[ours[0].game] = blame * self._widest if blame else lead
        worst = min(leads, key=leads.__getitem__)
        return DealResult(fmean(shares), fmean(leads.values()), seats[0].deal, worst)
