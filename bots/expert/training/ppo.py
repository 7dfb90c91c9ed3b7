"""Proximal policy optimisation (Schulman and others, 2017). Its critic is the bot's judge."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from network import Array, Choices, Layers, Policy, forward, highest

from training.descent import Adam, backward, batches

CLIP = 0.2


class Decisions(NamedTuple):
    views: Array
    moves: Array
    counts: Array
    chosen: Array
    """Counted within each decision's moves."""
    log_chance: Array


class Learner:
    """A policy and a judge, which learn from rounds of play."""

    measure: str
    """What `examine` returns."""
    rate: float
    batch: int
    epochs: int
    curiosity: float
    """The reward for keeping moves' chances even. It fades, as the rate does."""
    descent: type[Adam] = Adam

    def __init__(self, policy: Policy, judge: Layers, rng: np.random.Generator) -> None:
        self.policy, self.judge, self.rng = policy, judge, rng
        self._actor = self.descent([*policy.context, *policy.scoring])
        self._critic = self.descent(judge)

    @property
    def networks(self) -> dict[str, Layers]:
        return self.policy._asdict() | {"judge": self.judge}

    def learn(self, left: float) -> None:
        """Play a round, and learn from it. `left` is the part of training that is to go."""
        raise NotImplementedError

    def examine(self) -> float:
        raise NotImplementedError

    def decide(self, choices: Choices) -> tuple[Array, Decisions]:
        """A row of `moves` for each turn, drawn by the chances that the policy gives them."""
        counts = np.bincount(choices.turn)
        log_chances = log_softmax(self.policy.scores(choices), counts)
        drawn = highest(log_chances + self.rng.gumbel(size=len(log_chances)), choices.turn)
        chosen = drawn - (np.cumsum(counts) - counts)
        moves = np.ascontiguousarray(choices.moves)  # Learning picks rows out.
        return drawn, Decisions(choices.views, moves, counts, chosen, log_chances[drawn])

    def teach_judge(self, inputs: Array, targets: Array, left: float) -> None:
        for rows in batches(self.rng, len(inputs), self.batch):
            self._critic.regress(inputs[rows], targets[rows], self.rate * (0.03 + 0.97 * left))

    def teach_policy(self, steps: Sequence[Decisions], advantages: Array, left: float) -> None:
        """Given how much better each decision turned out than the judge expected."""
        played = Decisions(*map(np.concatenate, zip(*steps, strict=True)))
        advantages = (advantages - advantages.mean()) / advantages.std()
        curiosity = self.curiosity * (0.1 + 0.9 * left)
        for _ in range(self.epochs):
            for rows in batches(self.rng, len(advantages), self.batch):
                gradients = policy_gradients(self.policy, played, advantages, rows, curiosity)
                self._actor.step(gradients, self.rate * (0.03 + 0.97 * left))


def policy_gradients(
    policy: Policy, played: Decisions, advantages: Array, rows: Array, curiosity: float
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


def log_softmax(scores: Array, counts: Array) -> Array:
    starts = np.cumsum(counts) - counts
    scores = scores - np.repeat(np.maximum.reduceat(scores, starts), counts)
    return np.asarray(scores - np.repeat(np.log(np.add.reduceat(np.exp(scores), starts)), counts))
