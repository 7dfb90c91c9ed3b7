"""A ladder's own matchmaking, between simulated bots whose strengths are known."""

from __future__ import annotations

import random
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.simulated import table_games
from referee.contest.ladder.matchmaking import Contender, Matchmaker
from referee.contest.ladder.players import player_name
from referee.games.base import AnyRules
from referee.ratings.scale import ELO_PER_LOGIT, MEAN_ELO
from referee.tournament.schedule.blocks import BlockGame, block_games
from referee.tournament.schedule.fixtures import Table

ANCHOR = "greedy"
MIN_DEALS = 20


class SimulatedBlock(NamedTuple):
    leader: str
    table: Table
    games: list[BlockGame]
    seats: pd.DataFrame


class Simulation:
    """A first version is 0 ± 150 Elo from the anchor, and each later one gains 15 ± 40.

    Entries think for 0.01 to 1 s a game. Half of the noise in a result is the luck of the cards.
    """

    def __init__(self, rules: AnyRules, entries: int, seed: int, deal_seed: str = "") -> None:
        self._rules = rules
        self._deal_seed = deal_seed
        self._rng = np.random.default_rng(seed)
        self._matchmaker = Matchmaker(rules, False, MIN_DEALS, 10**9, random.Random(seed))
        self._deals = self._games = 0
        self.truth = {ANCHOR: MEAN_ELO, "random": MEAN_ELO - 300}
        self.field = {bot: Contender(bot, bot, True, bot == ANCHOR, False) for bot in self.truth}
        self.versions = {f"entry-{number}": 0 for number in range(entries)}
        self._seconds = {entry: 10 ** self._rng.uniform(-2, 0) for entry in self.versions}

    def upload(self, entry: str) -> None:
        self.versions[entry] += 1
        name, old = player_name(entry, self.versions[entry]), self.field.get(entry)
        step = self._rng.normal(15, 40) if old else self._rng.normal(0, 150)
        self.truth[name] = step + (self.truth[old.name] if old else MEAN_ELO)
        self.field[entry] = Contender(name, entry, rated=False, elo=old.elo if old else MEAN_ELO)

    def learn(self, elo: Mapping[str, float]) -> None:
        """As the ladder does from a fit."""
        for each in self.field.values():
            each.rated, each.elo = each.name in elo, elo.get(each.name, each.elo)

    def block(self, deals: int) -> SimulatedBlock:
        everyone = list(self.field.values())
        leader = self._matchmaker.leader(everyone, now=0)
        assert leader
        table, _ = self._matchmaker.table(leader, everyone)
        numbers = range(self._deals + 1, self._deals + 1 + deals)
        games = list(block_games(self._rules, self._deal_seed, table, numbers, False))
        seated = np.array([[table.index(bot) for bot in game.bots] for game in games])
        strength = np.array([self.truth[bot] for bot in table]) / ELO_PER_LOGIT
        seated = seated.reshape(deals, -1, self._rules.players)
        seats = table_games(self._rng, strength, seated, sides=len({*self._rules.sides}), luck=0.5)
        seats["bot"] = [bot for game in games for bot in game.bots]
        seats["game"] += self._games + 1
        seats["deal"] += numbers[0]
        self._deals, self._games = numbers[-1], self._games + len(games)
        for each in (each for each in everyone if each.name in table):
            seconds = 1 + len(games) * self._seconds.get(each.entry, 0.01)
            self._matchmaker.charge(each, seconds, len(everyone))
            each.deals += deals
        return SimulatedBlock(leader.name, table, games, seats)
