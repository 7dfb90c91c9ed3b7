"""Choosing a move: the policy's favourites are played on in guessed layouts, and then judged."""

from __future__ import annotations

import numpy as np
from network import Array, Layers, Learned, Policy, forward, highest
from race import Race

from referee import sdk
from referee.sdk.solitaire import Move, View
from solitaire import planning
from solitaire.cardsets import CARDS
from solitaire.layouts import Layouts, place_of
from solitaire.rollouts import MOVE, Rollouts

CANDIDATES = 10
BATCH = 100
"""Rollouts in step."""
DEPTH = 18
"""Moves that are played before the judge is asked."""
TRUST = 0.003
"""What a unit of the policy's score counts beside the rollouts."""
SURE = 0.96
"""In a position that is worth more, the policy needs no help."""


def choose(turn: sdk.Turn[Move, View], learned: Learned, budget: int) -> Move:
    policy, judge, _ = learned
    if planned := planning.next_move(turn):
        return planned
    rng = np.random.default_rng(turn.rng.getrandbits(64))
    now = Rollouts(Layouts.guess(turn.rules, turn.view, 1, rng))
    _, choices = next(now.turns(), (None, None))
    if choices is None:
        return planning.begin(turn)

    scores = policy.scores(choices).round(6)
    is_sure = forward(judge, choices.views)[-1].round(6).item() > SURE
    rows = np.argsort(-scores, kind="stable")[: 1 if is_sure else CANDIDATES]
    cards, targets, race = now.cards[rows], now.targets[rows], Race(TRUST * scores[rows])
    while len(race.left) > 1 and budget > 0:
        guesses = BATCH // len(race.left)
        layouts = Layouts.guess(turn.rules, turn.view, guesses, rng)
        layouts = layouts[np.arange(guesses).repeat(len(race.left))]
        layouts.play(np.tile(cards[race.left], guesses), np.tile(targets[race.left], guesses))
        race.enter(worths(layouts, policy, judge).reshape(guesses, -1))
        budget -= BATCH
    best = CARDS[cards[race.left[0]]], targets[race.left[0]]
    return next(move for move in turn.legal if (move.card, place_of(move)) == best)


def worths(layouts: Layouts, policy: Policy, judge: Layers) -> Array:
    rollouts, lengths = Rollouts(layouts), np.zeros(len(layouts))
    for depth, (numbers, choices) in enumerate(rollouts.turns()):
        if depth == DEPTH:
            outcomes = rollouts.outcomes()
            outcomes[numbers] = forward(judge, choices.views)[-1][:, 0]
            return outcomes - MOVE * lengths
        rollouts.play(highest(policy.scores(choices), choices.turn))
        lengths[numbers] += 1
    return rollouts.outcomes() - MOVE * lengths
