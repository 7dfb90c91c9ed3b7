"""Many tables that play a hand in step, so that one product of matrices serves them all."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from network import Array, Choices, Policy, forward
from tricks.hands import HAND_OF, Hand, laid_open, padded
from tricks.open_hands import MOST_SEATS

from referee import sdk
from training import set_ups
from training.descent import new_layers
from training.ppo import Decisions, Learner

TABLES = 512
SMOOTHING = 0.88
"""λ of the advantage estimate: how far later rewards count against the judge's word."""
DEALS_OF_AN_EXAMINATION = 600


class Step(NamedTuple):
    """One decision at each of some tables."""

    tables: Array
    seats: Array
    """From the one to move on, as the judge's outputs are. Those that nobody has come last."""
    so_far: Array
    open_hands: Array
    decisions: Decisions


class SelfPlayLearner(Learner):
    measure = "points a hand ahead of its first checkpoint"
    rate, batch, epochs, curiosity = 1.5e-3, 1024, 2, 0.03

    def __init__(self, game: str, rng: np.random.Generator) -> None:
        self._game = game
        self._tables = [
            hands_at_a_table(game, set_ups.BY_GAME[game](rng), int(rng.integers(2**62)))
            for _ in range(TABLES)
        ]
        self._first: Policy | None = None
        hand = HAND_OF[game](sdk.new_game(game, seed=0))
        example = sdk.features(hand.position())
        seen = laid_open([hand], [hand.position()], example.views)
        context = new_layers(rng, example.views.shape[1], 192, 128, 96, last_scale=0.5)
        policy = Policy(context, new_layers(rng, example.moves.shape[1], 96, 48, 1))
        super().__init__(policy, new_layers(rng, seen.shape[1], 192, 96, MOST_SEATS), rng)

    def learn(self, left: float) -> None:
        hands = list(map(next, self._tables))
        steps = list(self._explore(hands))
        outlook = padded([hand.in_all() for hand in hands])
        later, surprises, targets = np.zeros_like(outlook), [], []
        for step in reversed(steps):
            at, values = (
                (step.tables[:, None], step.seats),
                forward(self.judge, step.open_hands)[-1],
            )
            expected = np.take_along_axis(step.so_far, step.seats, axis=1) + values
            surprise = outlook[at] - expected + SMOOTHING * later[at]
            outlook[at], later[at] = expected, surprise
            surprises.append(surprise[:, 0])
            targets.append(values + surprise)
        steps.reverse()
        self.teach_judge(np.vstack([step.open_hands for step in steps]), np.vstack(targets), left)
        self.teach_policy([step.decisions for step in steps], np.concatenate(surprises), left)

    def examine(self) -> float:
        self._first = self._first or copy.deepcopy(self.policy)
        return lead(self._game, self.policy, self._first, DEALS_OF_AN_EXAMINATION)

    def _explore(self, every_hand: list[Hand]) -> Iterator[Step]:
        while tables := [table for table, hand in enumerate(every_hand) if hand.goes_on]:
            hands = [every_hand[table] for table in tables]
            positions = [hand.position() for hand in hands]
            features = sdk.features(*positions, grouped=True)
            drawn, decisions = self.decide(Choices(*features[:3]))
            seat, players = np.array([(p.view.seat, p.rules.players) for p in positions]).T[
                ..., None
            ]
            steps = np.arange(MOST_SEATS)
            yield Step(
                np.array(tables),
                np.where(steps < players, (seat + steps) % players, steps),
                padded([hand.so_far(p.view) for hand, p in zip(hands, positions, strict=True)]),
                laid_open(hands, positions, features.views),
                decisions,
            )
            for hand, choice in zip(hands, features.choice[drawn].tolist(), strict=True):
                hand.play(hand.state.legal[choice])


def hands_at_a_table(game: str, set_up: set_ups.SetUp, seed: int) -> Iterator[Hand]:
    """Game after game. Each hand is to be played out before the next is asked for."""
    for deal in count(1):
        state = sdk.new_game(game, seed=seed, deal=deal, **set_up)
        while not state.over:
            yield HAND_OF[game](state)


def lead(game: str, policy: Policy, rival: Policy, deals: int) -> float:
    """In points a hand. Each takes every other seat of four, and then they change over."""
    games = [
        (sdk.new_game(game, rules={"hands": 1}, seed="examination", deal=deal + 1), parity)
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
