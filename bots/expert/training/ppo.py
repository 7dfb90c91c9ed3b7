"""Proximal policy optimisation (Schulman and others, 2017), with a critic that sees all hands."""

from __future__ import annotations

import copy

import numpy as np
from network import Array, Layers, Policy, forward

from referee import sdk
from training.coaches import Coach
from training.descent import Adam, backward, batches, new_layers
from training.self_play import Step, Table, explore, lead, log_softmax

TABLES = 512
BATCH = 1024
EPOCHS = 2
RATE = 1e-3
CLIP = 0.2
CURIOSITY = 0.03
"""The reward for keeping moves' chances even. It fades, as the rate does."""
DEALS_OF_AN_EXAMINATION = 600


class SelfPlayLearner:
    measure = "points a hand ahead of its first checkpoint"

    def __init__(self, coach: Coach, rng: np.random.Generator) -> None:
        self._coach = coach
        self._rng = rng
        self._tables = [
            Table(coach, coach.draw_rules(rng), int(rng.integers(2**62))) for _ in range(TABLES)
        ]
        example = sdk.features(self._tables[0].state)
        context = new_layers(rng, example.views.shape[1], 192, 128, 96, last_scale=0.5)
        self._policy = Policy(context, new_layers(rng, example.moves.shape[1], 96, 48, 1))
        self._actor = Adam([*self._policy.context, *self._policy.scoring])
        self._critic: Adam | None = None
        self._first: Policy | None = None

    @property
    def networks(self) -> dict[str, Layers]:
        return self._policy._asdict()

    def learn(self, left: float) -> None:
        """Play a hand at every table, and learn from it. `left` is the part of training to go."""
        steps = list(explore(self._coach, self._tables, self._policy, self._rng))
        played = Step(*map(np.concatenate, zip(*steps, strict=True)))
        seen = np.hstack([played.views, played.secrets])
        self._critic = self._critic or Adam(new_layers(self._rng, seen.shape[1], 160, 64, 1))
        values = forward(self._critic.layers, seen)[-1][:, 0]
        advantages = self._advantages(steps, values)
        targets, rate = values + advantages, RATE * (0.03 + 0.97 * left)
        advantages = (advantages - advantages.mean()) / advantages.std()
        for rows in batches(self._rng, len(seen), BATCH):
            self._critic.regress(seen[rows], targets[rows], rate)
        for _ in range(EPOCHS):
            for rows in batches(self._rng, len(seen), BATCH):
                gradients = policy_gradients(
                    self._policy, played, advantages, rows, CURIOSITY * (0.1 + 0.9 * left)
                )
                self._actor.step(gradients, rate)

    def examine(self) -> float:
        self._first = self._first or copy.deepcopy(self._policy)
        return lead(self._coach, self._policy, self._first, DEALS_OF_AN_EXAMINATION)

    def _advantages(self, steps: list[Step], values: Array) -> Array:
        """How much better each decision turned out than the critic expected."""
        outlook = np.array([table.rewards() for table in self._tables])
        later, end = np.zeros_like(outlook), len(values)
        advantages = np.empty_like(values)
        for step in reversed(steps):
            rows, at = slice(end - len(step.seat), end), (step.table, step.seat)
            expected = step.so_far + values[rows]
            advantages[rows] = later[at] = (
                outlook[at] - expected + self._coach.smoothing * later[at]
            )
            outlook[at], end = expected, rows.start
        return advantages


def policy_gradients(
    policy: Policy, played: Step, advantages: Array, rows: Array, curiosity: float
) -> Layers:
    """Of the clipped loss on some decisions, less their entropy times `curiosity`."""
    counts = played.counts[rows]
    starts, turn = np.cumsum(counts) - counts, np.repeat(np.arange(len(rows)), counts)
    first_moves = (np.cumsum(played.counts) - played.counts)[rows]
    moves = played.moves[np.arange(len(turn)) + (first_moves - starts)[turn]]
    context = forward(policy.context, played.views[rows])
    scoring = forward(policy.scoring, moves, context[-1][turn])

    # Far below this a chance would be denormal, which is slow.
    log_chances = np.maximum(log_softmax(scoring[-1][:, 0], counts), -20)
    chances, chosen = np.exp(log_chances), starts + played.chosen[rows]
    ratio, advantage = np.exp(log_chances[chosen] - played.log_chance[rows]), advantages[rows]
    pull = advantage * ratio * ((ratio - 1) * np.sign(advantage) < CLIP)
    entropy = -np.add.reduceat(chances * log_chances, starts)
    slope = chances * (pull[turn] + curiosity * (log_chances + entropy[turn]))
    slope[chosen] -= pull

    of_scoring, at_the_join = backward(policy.scoring, scoring, slope[:, None] / len(rows))
    of_context, _ = backward(policy.context, context, np.add.reduceat(at_the_join, starts))
    return [*of_context, *of_scoring]
