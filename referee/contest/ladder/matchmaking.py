"""Whose turn it is, and whom they meet."""

from __future__ import annotations

import math
import random
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from referee.contest.ladder.shares import SLACK_SECONDS, Shares
from referee.games import seating
from referee.games.base import AnyRules
from referee.tournament.schedule.fixtures import Table

_NEAR, _HOUSE, _ANYONE = 0.75, 0.15, 0.10
_NEIGHBOURS = 8
_SOLITAIRE_NEIGHBOURS = 2
BURST = 8
"""The multiple of the usual share of time that a version gets until it is ranked."""
_HEAD_START_SECONDS = SLACK_SECONDS / BURST
"""The head start that saves a nearly ranked version from waiting behind all ranked ones."""
_TRICKLE_SECONDS = 3600
"""A settled version is owed a block only after resting so long."""
_UNRANKED_SECONDS = 60
"""The rest after which a version is owed a block if it lost its rank through paused opponents."""


@dataclass
class Contender:
    """A version that plays now."""

    name: str
    entry: str
    house: bool = False
    """One of the organiser's. It is played against, but has no turn of its own."""
    anchor: bool = False
    rated: bool = True
    """Whether some chain of games links it to the anchor."""
    ranked: bool = True
    elo: float = 0
    """Its rating or a guess at that. On a ladder that ranks by score, it is the score."""
    deals: int = 0
    last_played: float = -math.inf


class Matchmaker:
    """Who plays next, by time used. Going by intervals would favour bots that always lose."""

    def __init__(
        self, rules: AnyRules, mixed: bool, min_deals: int, settled_deals: int, rng: random.Random
    ) -> None:
        self._rules = rules
        self._mixed = mixed
        self._min_deals = min_deals
        self._settled_deals = max(min_deals, settled_deals)
        self._rng = rng
        self.shares = Shares()

    def leader(
        self, field: Sequence[Contender], now: float, asking: Collection[str] = ()
    ) -> Contender | None:
        """Return the next to get a block, if any is owed one. Entries that are `asking` all are."""
        owed = [each for each in field if each.entry in asking or self._is_owed(each, now)]
        self.shares.level_with(each.entry for each in owed)

        def claim(each: Contender) -> tuple[float, int]:
            ahead = SLACK_SECONDS * (each.entry in asking)
            ahead += _HEAD_START_SECONDS * (each.deals < self._min_deals)
            return self.shares.used(each.entry) - ahead, each.deals

        return min(owed, key=claim, default=None)

    def table(self, leader: Contender, field: Sequence[Contender]) -> tuple[Table, bool]:
        """Return the leader's table, without bots ahead in time, and whether partners are mixed."""
        others = [each for each in field if each is not leader]
        self._rng.shuffle(others)
        house = sorted((c for c in others if c.house), key=lambda c: self.shares.used(c.entry))
        rivals = [c for c in others if not c.house and not self.shares.is_ahead(c.entry)]
        rivals.sort(key=lambda rival: abs(rival.elo - leader.elo))
        house[1:] = [each for each in house[1:] if not self.shares.is_ahead(each.entry)]

        rules, available = self._rules, 1 + len(rivals) + len(house)
        mixed = self._mixed and available >= rules.players
        if rules.has_one_side:
            seated = house[:1]
            seated += [self._draw(rivals, []) for _ in rivals[:_SOLITAIRE_NEIGHBOURS]]
        else:
            size = seating.table_size(rules.sides, mixed, available)
            seated = [self._draw(rivals, house) for _ in range(size - 1)]
        if not any(each.rated or each.anchor for each in (leader, *seated)):
            seated[:1] = [each for each in field if each.anchor] or seated[:1]
        return tuple(sorted(each.name for each in (leader, *seated))), mixed

    def charge(
        self, contender: Contender, seconds: float, entries: int, in_full: bool = False
    ) -> None:
        """Count time against an entry. A newcomer pays less, unless it is charged `in_full`.

        The house plays all the `entries`, and is allowed time to match.
        """
        if contender.house:
            seconds /= max(1, _HOUSE * entries)
        elif contender.deals < self._min_deals and not in_full:
            seconds /= BURST
        self.shares.charge(contender.entry, seconds)

    def _is_owed(self, contender: Contender, now: float) -> bool:
        rest = _TRICKLE_SECONDS if contender.ranked else _UNRANKED_SECONDS
        rested = now - contender.last_played > rest
        return not contender.house and (contender.deals < self._settled_deals or rested)

    def _draw(self, nearest_first: list[Contender], house: list[Contender]) -> Contender:
        """Take one out of either list."""
        lot = self._rng.random() * (_NEAR + _ANYONE + _HOUSE * bool(house))
        if lot >= _NEAR + _ANYONE or not nearest_first:
            return house.pop(0)
        among = len(nearest_first[:_NEIGHBOURS] if lot < _NEAR else nearest_first)
        return nearest_first.pop(self._rng.randrange(among))
