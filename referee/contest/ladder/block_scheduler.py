"""Which block a free worker plays next, and what each entry is charged for it."""

from __future__ import annotations

import random
import statistics
from collections import Counter
from collections.abc import Collection, Hashable, Mapping

from referee.contest.ladder.board import Rating
from referee.contest.ladder.field import Field
from referee.contest.ladder.matchmaking import BURST, Contender, Matchmaker
from referee.contest.ladder.open_block import OpenBlock, RotationInPlay
from referee.contest.ladder.shares import SLACK_SECONDS
from referee.store.blocks import Block
from referee.tournament.file.tournament import Tournament
from referee.tournament.schedule.fixtures import Table

_ROTATION_SECONDS = 10
SLICE_SECONDS = 15
"""A rotation that takes longer is set aside, and goes on when its slowest bot's turn has come."""
_MOST_SET_ASIDE = 8
"""The most rotations set aside on one worker, which must keep their bots' processes."""
_MOST_DEALS = 20
_DEALS_OF_STRANGERS = 2
_UNTIMED_SECONDS = 2 * BURST * SLACK_SECONDS
"""The charge ahead for an untimed bot, which makes it wait until its first games are in."""
_MOST_WAITING = 2
"""The most blocks of one leader that may wait for a worker."""


class BlockScheduler:
    """A scheduler that shares the workers' time out evenly, a rotation or a slice at a time."""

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
        self._free: list[Contender] = []
        self._seconds_a_game: dict[str, float] = {}

    def set_field(
        self, players: Collection[str], anchor: str, ratings: Mapping[str, Rating]
    ) -> None:
        """Set who plays. An unrated version is taken to be as strong as the one it replaced."""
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
        """Set an estimate of a player's time for a game, unless it has been timed already."""
        if seconds_a_game:
            self._seconds_a_game.setdefault(player, seconds_a_game)

    def next(
        self,
        blocks: Collection[OpenBlock],
        set_aside: Collection[RotationInPlay],
        worker: Hashable,
        now: float,
        asking: Collection[str],
    ) -> RotationInPlay | OpenBlock | Contender | None:
        """Return a rotation or a block to go on with, or the leader of a new block."""
        # A bot that has had a rotation set aside begins nothing else before that has gone on.
        held = {each.slowest for each in set_aside}
        self._free = [each for each in self._field if each.house or each.name not in held]
        held -= {each.name for each in self._free}
        waiting = [b for b in blocks if b.is_waiting and held.isdisjoint(b.block.table)]
        led = Counter(each.block.leader for each in waiting)
        leaders = [each for each in self._free if led[each.name] < _MOST_WAITING]
        leader, shares = self._matchmaker.leader(leaders, now, asking), self._matchmaker.shares

        def most_used(each: RotationInPlay | OpenBlock) -> float:
            if isinstance(each, RotationInPlay):
                payer = self._payer(each.block.block, each.slowest)
                return shares.used(payer.entry) + SLICE_SECONDS
            # A block does not wait for the house, which may be in every one of them.
            payers = (self._payer(each.block, bot) for bot in each.block.table)
            return max(shares.used(payer.entry) for payer in payers if not payer.house)

        own = [each for each in set_aside if each.worker == worker]
        if len(own) >= _MOST_SET_ASIDE:
            return min(own, key=most_used)
        begun: list[RotationInPlay | OpenBlock] = [*own, *waiting]
        if not leader:
            return min(begun, key=most_used, default=None)
        limit = shares.used(leader.entry) + SLACK_SECONDS
        return next((each for each in begun if most_used(each) <= limit), leader)

    def table(self, leader: Contender) -> tuple[Table, bool]:
        """Return the table for the leader that `next` gave, and whether partners are mixed."""
        return self._matchmaker.table(leader, self._free)

    def deals_for(self, table: Table) -> int:
        """Return enough deals to be worth starting processes, but not to keep a worker for long."""
        if not self._seconds_a_game.keys() >= set(table):
            return _DEALS_OF_STRANGERS
        seconds = 1e-6 + sum(self._seconds_a_game[bot] for bot in table)
        return max(1, min(_MOST_DEALS, int(_ROTATION_SECONDS / seconds)))

    def charge_ahead(self, rotation: RotationInPlay, now: float) -> None:
        """Charge for a slice as it begins, so that a slow bot is not given every worker."""
        known, games = self._seconds_a_game, len(rotation.unfinished)
        rotation.began = now
        rotation.estimate = {
            bot: games * known[bot] if bot in known else _UNTIMED_SECONDS for bot in rotation.bots
        }
        self._charge(rotation, rotation.estimate)

    def settle(self, rotation: RotationInPlay, thinking: Mapping[str, float], now: float) -> None:
        """Charge each bot for its own thinking in a slice, and all alike for the rest of it."""
        rest = (now - rotation.began - sum(thinking.values())) / len(rotation.estimate)
        rest = max(0, min(rest, self._start_time))
        self.refund(rotation)
        owed = {bot: thinking.get(bot, 0) + rest for bot in rotation.estimate}
        self._charge(rotation, owed, in_full=rotation.was_set_aside)
        for bot, seconds in thinking.items():
            rotation.thinking[bot] += seconds
            so_far = rotation.thinking[bot] / len(rotation.pairings)
            at_least = self._seconds_a_game.get(bot, 0) if rotation.unfinished else 0
            self._seconds_a_game[bot] = max(so_far, at_least)

    def refund(self, rotation: RotationInPlay) -> None:
        """Give back what was charged ahead."""
        self._charge(rotation, {bot: -seconds for bot, seconds in rotation.estimate.items()})

    def ended(self, block: Block, rated_deals: int, now: float) -> None:
        for contender in map(self._contender, block.table if block.rated else ()):
            contender.deals += rated_deals
            contender.last_played = now

    def _charge(
        self, rotation: RotationInPlay, seconds: Mapping[str, float], in_full: bool = False
    ) -> None:
        for bot, amount in seconds.items():
            payer = self._payer(rotation.block.block, bot)
            self._matchmaker.charge(payer, amount, len(self._field), in_full)

    def _payer(self, block: Block, bot: str) -> Contender:
        """Return who pays for a bot's time. Whoever asks for unrated games pays for all of it."""
        return self._contender(bot if block.rated else block.leader)

    def _contender(self, player: str) -> Contender:
        if player not in self._known:
            submitted = self._entries.players.get(player)
            entry, deals = submitted.entry if submitted else player, self._deals.get(player, 0)
            self._known[player] = Contender(player, entry, house=not submitted, deals=deals)
        return self._known[player]
