"""Learning a game for several players by playing all the seats."""

from __future__ import annotations

import copy
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from network import Array, Policy, forward, highest
from tricks.games import MODELS
from tricks.tables import MOST_SEATS, Turns, play_out

from referee import sdk
from training import set_ups
from training.descent import Soap, new_layers
from training.ppo import Decisions, Learner, log_softmax

SET_UPS, TABLES = 2, 768
"""A round is a hand at so many tables for each of so many set-ups."""
SMOOTHING = 0.87
"""λ of the advantage estimate: how far later rewards count against the judge's word."""
JUDGED = 0.4
"""The part of all positions that the judge learns from. Those of one hand are much alike."""
HOPELESS = np.log(0.003)
"""A move with a lower chance is not learned from, unless it was chosen. It would hardly count."""
DEALS_OF_AN_EXAMINATION = 8192
WIDTHS = {"zheng-fen": (256, 128, 128, 48), "yukon": (192, 96, 96, 48)}
"""Of the layers that sum the view up, of the one where a move joins in, and of the last."""


class Step(NamedTuple):
    """One decision at each of some tables."""

    numbers: Array
    seats: Array
    certain: Array
    expected: Array
    judged: Array
    """The places of those whose `open_hands` are kept."""
    open_hands: Array
    doubtful: Array
    """The places of those whose `decisions` are kept."""
    decisions: Decisions


class Lesson(NamedTuple):
    open_hands: Array
    to_come: Array
    decisions: Decisions
    advantages: Array


class SelfPlayLearner(Learner):
    measure = "hundredths of a reward ahead of its first checkpoint"
    rate, batch, epochs, curiosity, descent = 2.5e-3, 2048, 1, 0.03, Soap

    def __init__(self, game: str, rng: np.random.Generator) -> None:
        self._game, self._model = game, MODELS[game]
        self._first: Policy | None = None
        tables = self._model.tables.deal(sdk.new_game(game).rules, 1, rng)
        sight = self._model.sight(tables)
        views, moves, _ = sight.choices(*tables.legal())
        *summing, joint, last = WIDTHS[game]
        context = new_layers(rng, views.shape[1], *summing, joint, last_scale=0.5)
        policy = Policy(context, new_layers(rng, moves.shape[1], joint, last, 1))
        judge = new_layers(rng, len(sight.laid_open()), *summing, 64, MOST_SEATS)
        super().__init__(policy, judge, rng)

    def learn(self, left: float) -> None:
        lessons = [
            lesson
            for _ in range(SET_UPS)
            for lesson in self._explore(set_ups.rules_for(self._game, self.rng))
        ]
        open_hands, to_come, decisions, advantages = zip(*lessons, strict=True)
        self.teach_judge(np.vstack(open_hands), np.vstack(to_come), left)
        self.teach_policy(decisions, np.concatenate(advantages, dtype=np.float32), left)

    def examine(self) -> float:
        self._first = self._first or copy.deepcopy(self.policy)
        rules = sdk.new_game(self._game, rules={"hands": 1}).rules
        return 100 * lead(rules, self.policy, self._first)

    def _explore(self, rules: Any) -> Iterator[Lesson]:
        steps: list[Step] = []
        tables = self._model.tables.deal(rules, TABLES, self.rng)
        outlook = play_out(tables, lambda turns: self._step(turns, steps))
        for step in reversed(steps):  # Each aims at a blend of the outcome and later judgements.
            surprise = outlook[:, step.numbers] - step.expected
            aim = step.expected + surprise
            outlook[:, step.numbers] = step.expected + SMOOTHING * surprise
            to_come = np.take_along_axis(aim - step.certain, step.seats, axis=0)[:, step.judged]
            yield Lesson(
                step.open_hands,
                np.pad(to_come.T, [(0, 0), (0, MOST_SEATS - rules.players)]),
                step.decisions,
                surprise[step.seats[0, step.doubtful], step.doubtful],
            )

    def _step(self, turns: Turns, steps: list[Step]) -> Array:
        sight, table = self._model.sight(turns.tables), turns.table
        choices, open_hands = sight.choices(table, turns.moves), sight.laid_open().T
        log_chances = log_softmax(self.policy.scores(choices), np.bincount(table))
        drawn = highest(log_chances + self.rng.gumbel(size=len(table)), table)

        is_kept = log_chances > HOPELESS
        is_kept[drawn] = True
        counts = np.bincount(table[is_kept])
        doubtful, kept = np.flatnonzero(counts > 1), np.flatnonzero(is_kept & (counts > 1)[table])
        counts = counts[doubtful]
        chosen = np.searchsorted(kept, drawn[doubtful])
        decisions = Decisions(
            choices.views[doubtful],
            choices.moves[kept],
            counts,
            chosen - (counts.cumsum() - counts),
            log_softmax(log_chances[kept], counts)[chosen],
        )
        judged = np.flatnonzero(self.rng.random(len(drawn)) < JUDGED)
        expected = sight.outlook(forward(self.judge, open_hands)[-1])
        facts = turns.numbers, sight.seats, turns.tables.rewards(), expected
        steps.append(Step(*facts, judged, open_hands[judged], doubtful, decisions))
        return drawn


def lead(rules: Any, policy: Policy, rival: Policy) -> float:
    """The mean reward. Each takes every other seat, and then they change over."""
    model = MODELS[rules.name]

    def mean_reward(parity: int) -> float:
        def decide(turns: Turns) -> Array:
            choices = model.sight(turns.tables).choices(turns.table, turns.moves)
            is_ours = turns.tables.seat[turns.table] % 2 == parity
            scores = np.where(is_ours, policy.scores(choices), rival.scores(choices))
            return highest(scores, turns.table)

        tables = model.tables.deal(rules, DEALS_OF_AN_EXAMINATION, np.random.default_rng(0))
        return float(play_out(tables, decide)[parity::2].mean())

    return (mean_reward(0) + mean_reward(1)) / 2
