"""Learning the solitaire, in the bot's own model of it."""

from __future__ import annotations

import numpy as np
from network import Policy, forward, highest
from solitaire.layouts import Layouts
from solitaire.rollouts import MOVE, Rollouts

from referee import sdk
from training import set_ups
from training.descent import new_layers
from training.ppo import Learner

DEALS, GUESSES = 256, 4
"""A round has so many deals, each with so many orders of the cards that lie face down."""
SMOOTHING = 0.9
"""λ of the advantage estimate: how far the outcome counts against the judge's word."""
DEALS_OF_AN_EXAMINATION = 250


class SolitaireLearner(Learner):
    measure = "percent of deals turned up, without looking ahead"
    rate, batch, epochs, curiosity = 2e-3, 1024, 1, 0.02

    def __init__(self, rng: np.random.Generator) -> None:
        _, example = next(Rollouts(deal([{}], 0, rng)).turns())
        views, moves = example.views.shape[1], example.moves.shape[1]
        context = new_layers(rng, views, 48, 64, last_scale=0.5)
        policy = Policy(context, new_layers(rng, moves, 64, 32, 1))
        super().__init__(policy, new_layers(rng, views, 96, 48, 1), rng)

    def learn(self, left: float) -> None:
        drawn = [set_ups.solitaire(self.rng) for _ in range(DEALS)]
        rollouts, steps = Rollouts(deal(drawn, int(self.rng.integers(2**62)), self.rng)), []
        for layouts, choices in rollouts.turns():
            rows, decisions = self.decide(choices)
            steps.append((layouts, decisions))
            rollouts.play(rows)
        outlook = rollouts.outcomes()
        later, surprises, targets = np.zeros_like(outlook), [], []
        for at, decisions in reversed(steps):
            values = forward(self.judge, decisions.views)[-1][:, 0]
            surprise = outlook[at] - values + SMOOTHING * later[at] - MOVE
            outlook[at], later[at] = values, surprise
            surprises.append(surprise)
            targets.append(values + surprise)
        played = [decisions for _, decisions in reversed(steps)]
        views = np.vstack([decisions.views for decisions in played])
        self.teach_judge(views, np.concatenate(targets)[:, None], left)
        self.teach_policy(played, np.concatenate(surprises), left)

    def examine(self) -> float:
        rng = np.random.default_rng(0)
        rollouts = Rollouts(deal([{}] * DEALS_OF_AN_EXAMINATION, "examination", rng))
        for _, choices in rollouts.turns():
            rollouts.play(highest(self.policy.scores(choices), choices.turn))
        return 100 * float(np.mean(rollouts.outcomes() > 0))


def deal(drawn: list[set_ups.SetUp], seed: int | str, rng: np.random.Generator) -> Layouts:
    games = [
        sdk.new_game("yukon-solitaire", seed=seed, deal=number, **set_up)
        for number, set_up in enumerate(drawn, 1)
    ]
    return Layouts.joined([Layouts.guess(game.rules, game.view, GUESSES, rng) for game in games])
