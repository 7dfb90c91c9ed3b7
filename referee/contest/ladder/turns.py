"""Which block a free worker plays next, and what each entry is charged for it."""

from __future__ import annotations

import random
import statistics
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from referee.config.tournament import Tournament
from referee.contest.ladder.board import Rating
from referee.contest.ladder.field import Field
from referee.contest.ladder.matchmaking import BURST, Contender, Matchmaker
from referee.contest.ladder.open_block import OpenBlock, Outing
from referee.contest.ladder.shares import SLACK_SECONDS
from referee.results.store.blocks import Block
from referee.schedule.fixtures import Table

_ROTATION_SECONDS = 10
_MOST_DEALS = 20
_DEALS_OF_STRANGERS = 2
_UNTIMED_SECONDS = 2 * BURST * SLACK_SECONDS
"""Enough to make it wait until its first games are in. The difference is then given back."""
_MOST_WAITING = 2
"""Blocks of one leader that wait for a worker."""


class Turns:
    """A block of slow bots yields between its rotations, so that others get their share."""

    def __init__(
        self, plan: Tournament, field: Field, deals: Mapping[str, int], rng: random.Random
    ) -> None:
        keys = plan.ladder
        self._matchmaker = Matchmaker(
            plan.rules, plan.mixed, keys.min_deals, keys.settled_deals, rng
        )
        self._min_deals = keys.min_deals
        self._start_time = plan.limits.start_time
        self._entries = field
        self._deals = deals
        self._known: dict[str, Contender] = {}
        self._field: list[Contender] = []
        self._seconds_a_game: dict[str, float] = {}

    def set_field(
        self, players: Collection[str], anchor: str, ratings: Mapping[str, Rating]
    ) -> None:
        """A new version is taken to be as strong as the one that it replaced."""
        figures = {bot: rating.figure for bot, rating in ratings.items()}
        self._field = [self._contender(player) for player in sorted(players)]
        rated = [figures[player] for player in players if player in figures]
        usual = statistics.median(rated or [0])
        for each in self._field:
            submitted = self._entries.players.get(each.name)
            before = figures.get(submitted.predecessor, usual) if submitted else usual
            each.anchor, each.rated = each.name == anchor, each.name in figures
            each.ranked = each.rated and ratings[each.name].can_be_ranked(self._min_deals)
            each.elo = figures.get(each.name, before)

    def expect(self, player: str, seconds_a_game: float | None) -> None:
        """Until it has been timed in earnest."""
        if seconds_a_game:
            self._seconds_a_game.setdefault(player, seconds_a_game)

    def next(
        self, blocks: Collection[OpenBlock], now: float, asking: Collection[str]
    ) -> OpenBlock | Contender | None:
        """A block to go on with, or the leader of a new one."""
        waiting = [each for each in blocks if each.is_waiting]
        led = Counter(each.block.leader for each in waiting)
        free = [each for each in self._field if led[each.name] < _MOST_WAITING]
        leader, shares = self._matchmaker.leader(free, now, asking), self._matchmaker.shares

        def most_used(each: OpenBlock) -> float:
            # A block does not wait for the house, which may be in every one of them.
            payers = map(self._contender, _payers(each.block))
            return max(shares.used(payer.entry) for payer in payers if not payer.house)

        if not leader:
            return min(waiting, key=most_used, default=None)
        limit = shares.used(leader.entry) + SLACK_SECONDS
        return next((each for each in waiting if most_used(each) <= limit), leader)

    def table(self, leader: Contender) -> tuple[Table, bool]:
        return self._matchmaker.table(leader, self._field)

    def deals_for(self, table: Table) -> int:
        """Enough to be worth the starting of processes, but not to keep a worker for long."""
        if not self._seconds_a_game.keys() >= set(table):
            return _DEALS_OF_STRANGERS
        seconds = 1e-6 + sum(self._seconds_a_game[bot] for bot in table)
        return max(1, min(_MOST_DEALS, int(_ROTATION_SECONDS / seconds)))

    def charge_ahead(self, block: Block, bots: Sequence[str], games: int) -> dict[str, float]:
        """Or a slow bot would be given every worker before it had been charged for any."""
        known = self._seconds_a_game
        estimate = {bot: games * known[bot] if bot in known else _UNTIMED_SECONDS for bot in bots}
        self._charge(block, estimate)
        return estimate

    def settle(self, outing: Outing, now: float) -> None:
        """Each pays for its own thinking, and all alike for the rest, such as starting."""
        thinking = outing.thinking()
        rest = (now - outing.began - sum(thinking.values())) / len(thinking)
        rest = max(0, min(rest, self._start_time))
        owed = {bot: thinking[bot] + rest - outing.estimate[bot] for bot in thinking}
        self._charge(outing.block.block, owed)
        self._seconds_a_game |= {bot: thinking[bot] / n for bot, n in outing.games().items()}

    def ended(self, block: Block, rated_deals: int, now: float) -> None:
        for contender in map(self._contender, block.table if block.rated else ()):
            contender.deals += rated_deals
            contender.last_played = now

    def _charge(self, block: Block, seconds: Mapping[str, float]) -> None:
        for bot, amount in seconds.items():
            payer = self._contender(bot if block.rated else block.leader)
            self._matchmaker.charge(payer, amount, len(self._field))

    def _contender(self, player: str) -> Contender:
        if player not in self._known:
            submitted = self._entries.players.get(player)
            entry, deals = submitted.entry if submitted else player, self._deals.get(player, 0)
            self._known[player] = Contender(player, entry, house=not submitted, deals=deals)
        return self._known[player]


def _payers(block: Block) -> Sequence[str]:
    return block.table if block.rated else [block.leader]
