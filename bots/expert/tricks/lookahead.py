"""Choosing a move: the policy's favourites are played on in guessed states, and then judged."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from network import Array, Layers, Learned, Policy, forward
from race import Race

from referee import sdk
from tricks import endgame
from tricks.guesses import Guesser
from tricks.hands import HAND_OF, Hand, laid_open

DEFAULT_BUDGET = 160
CANDIDATES = 5
BATCH = 48
"""Rollouts in step."""
LEGAL_MOVES = 300
"""So many cost as much as a rollout. Rare hands with thousands get fewer rollouts."""


class Outlook(NamedTuple):
    depth: int
    """Decisions that are played before the judge is asked."""
    trust: float
    """What a unit of the policy's score counts beside the rollouts."""
    doubt: float
    """A move whose score is further below the best is not looked at."""


def outlook_for(turn: sdk.Turn[Any, Any]) -> Outlook:
    if turn.rules.name == "zheng-fen":
        return Outlook(depth=8, trust=0.006, doubt=12)
    # While Yukon's stock is deep, the tricks to come are mostly the luck of the draw.
    if turn.view.stock_size > 2 * turn.rules.players:
        return Outlook(depth=0, trust=0.025, doubt=3)
    return Outlook(depth=4, trust=0.012, doubt=14)


def choose(turn: sdk.Turn[Any, Any], learned: Learned, budget: int) -> Any:
    policy, judge, reader = learned
    features = sdk.features(turn, grouped=True)
    scores = policy.scores(features).round(6)
    order = np.argsort(-scores, kind="stable")
    moves, scores = [turn.legal[choice] for choice in features.choice[order]], scores[order]
    new_hand, outlook = HAND_OF[turn.rules.name], outlook_for(turn)
    if budget and endgame.has_begun(turn):
        solved = endgame.best_move(new_hand(turn.sample_state()), moves)
        if solved is not None:
            return solved

    race = Race(outlook.trust * scores[scores > scores[0] - outlook.doubt][:CANDIDATES])
    guesser = Guesser(turn, reader)
    while len(race.left) > 1 and budget > 0:
        samples = list(map(new_hand, guesser.guess(BATCH // len(race.left))))
        hands = [sample.after(moves[each]) for sample in samples for each in race.left]
        met = play_on(hands, policy, outlook.depth, most=max(budget, BATCH) * LEGAL_MOVES)
        race.enter(worths(hands, turn.view.seat, judge).reshape(len(samples), -1))
        budget -= max(len(hands), met // LEGAL_MOVES)
    return moves[race.left[0]]


def play_on(hands: list[Hand], policy: Policy, depth: int, most: int) -> int:
    """Returns how many legal moves were met. It stops early if they are more than `most`."""
    met = 0
    for _ in range(depth):
        if not (hands := [hand for hand in hands if hand.goes_on]):
            break
        for hand, move in zip(hands, policy.moves([h.position() for h in hands]), strict=True):
            hand.play(move)
            if (met := met + len(hand.state.legal)) > most:
                return met
    return met


def worths(hands: list[Hand], seat: int, judge: Layers) -> Array:
    """What this seat can expect of each."""
    found = np.array([np.nan if hand.goes_on else hand.in_all()[seat] for hand in hands])
    if going := [hand for hand in hands if hand.goes_on]:
        positions = [hand.position()._replace(legal=()) for hand in going]
        to_come = forward(judge, laid_open(going, positions, sdk.features(*positions).views))[-1]
        found[np.isnan(found)] = [
            hand.so_far(view)[seat] + values[(seat - view.seat) % rules.players]
            for hand, (rules, view, _), values in zip(going, positions, to_come, strict=True)
        ]
    return found
