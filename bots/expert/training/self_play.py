"""Many tables that play a hand in step, so that one product of matrices serves them all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from network import Array, Policy, Position, highest

from referee import sdk
from training.coaches import Coach

MOST_SEATS = 6


class Table:
    def __init__(self, coach: Coach, set_up: dict[str, Any], seed: int) -> None:
        self._coach = coach
        self._set_up = set_up | {"seed": seed}
        self._games = 1
        self.state = sdk.new_game(coach.game, **self._set_up)

    def begin_hand(self) -> None:
        if self.state.over:
            self._games += 1
            self.state = sdk.new_game(self._coach.game, deal=self._games, **self._set_up)
        self.before = self.state.scores
        self.spent = [0.0] * len(self.before)

    def play(self, move: Any) -> bool:
        """It and the forced moves after it. Returns whether the hand goes on."""
        state = self.state
        while True:
            self.spent[state.seat] += self._coach.spent(move)
            state.play(move)
            if state.over or state.scores != self.before:
                return False
            if len(state.legal) > 1:
                return True
            (move,) = state.legal

    def rewards(self) -> list[float]:
        seats = range(len(self.before))
        rewards = [self._coach.in_all(self.state, seat, self.before, self.spent) for seat in seats]
        return rewards + [0] * (MOST_SEATS - len(rewards))


class Step(NamedTuple):
    """One decision at each of some tables."""

    table: Array
    seat: Array
    so_far: Array
    views: Array
    secrets: Array
    """The other seats' cards, for the critic alone."""
    moves: Array
    counts: Array
    chosen: Array
    """Counted within each decision's moves."""
    log_chance: Array


def explore(
    coach: Coach, tables: Sequence[Table], policy: Policy, rng: np.random.Generator
) -> Iterator[Step]:
    """A hand at each table, with moves drawn by the chances that the policy gives them."""
    for table in tables:
        table.begin_hand()
    active = list(enumerate(tables))
    while active:
        states = [table.state for _, table in active]
        turns = [Position(state.rules, state.view, state.legal) for state in states]
        features = sdk.features(*turns, grouped=True)
        counts = np.bincount(features.turn)
        log_chances = log_softmax(policy.scores(features), counts)
        drawn = highest(log_chances + rng.gumbel(size=len(log_chances)), features.turn)
        so_far = [
            coach.so_far(t.rules, t.view, table.spent)
            for t, (_, table) in zip(turns, active, strict=True)
        ]
        yield Step(
            table=np.array([number for number, _ in active]),
            seat=np.array([state.seat for state in states]),
            so_far=np.array(so_far),
            views=features.views,
            secrets=_secrets(states, np.array([coach.suit_led(turn.view) for turn in turns])),
            moves=features.moves,
            counts=counts,
            chosen=drawn - (np.cumsum(counts) - counts),
            log_chance=log_chances[drawn],
        )
        choices = zip(active, turns, features.choice[drawn].tolist(), strict=True)
        active = [each for each, turn, choice in choices if each[1].play(turn.legal[choice])]


def lead(coach: Coach, policy: Policy, rival: Policy, deals: int) -> float:
    """In points a hand. Each takes every other seat, and then they change over."""
    games = [
        (sdk.new_game(coach.game, seed="examination", deal=deal + 1, **coach.usual), parity)
        for deal in range(deals)
        for parity in (0, 1)
    ]
    while not all(state.over for state, _ in games):
        for player, is_ours in ((policy, True), (rival, False)):
            due = [s for s, parity in games if not s.over and (s.seat % 2 == parity) == is_ours]
            for state, move in zip(due, player.moves(due) if due else (), strict=True):
                state.play(move)
    leads = [
        np.mean(s.scores[parity::2]) - np.mean(s.scores[1 - parity :: 2]) for s, parity in games
    ]
    return float(np.mean(leads))


def log_softmax(scores: Array, counts: Array) -> Array:
    starts = np.cumsum(counts) - counts
    scores = scores - np.repeat(np.maximum.reduceat(scores, starts), counts)
    return np.asarray(scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), counts))


def _secrets(states: Sequence[Any], suit_led: Array) -> Array:
    """For each other seat, its cards by rank, and its length and highest card in each suit."""
    hands = [
        bytes(state.view_of((state.seat + step) % players).hand) if step < players else b""
        for state in states
        for players in [len(state.scores)]
        for step in range(1, MOST_SEATS)
    ]
    held = np.zeros((len(hands), 55), np.uint8)
    owners = np.repeat(np.arange(len(hands)), list(map(len, hands)))
    held[owners, np.frombuffer(b"".join(hands), np.uint8)] = 1  # A card is a number from 1 to 54.
    grid = held[:, 1:53].reshape(-1, 13, 4)
    ranks = grid.sum(axis=2)
    in_suit = grid[np.arange(len(grid)), :, np.repeat(suit_led, MOST_SEATS - 1)]
    in_suit[:, 9] = 0  # Yukon's jacks follow no suit.
    summary = [(ranks == 1).sum(axis=1) / 4, (ranks > 0).sum(axis=1) / 6, held[:, 40]]
    following = [in_suit.any(axis=1), in_suit[:, 8], (in_suit * np.arange(13)).max(axis=1) / 12]
    columns = np.column_stack([ranks / 2, held[:, 53:], *summary, *following])
    return columns.reshape(len(states), -1).astype(np.float32)
