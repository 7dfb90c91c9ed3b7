"""Choosing a move: the policy's favourites are played on in guessed deals, and then judged."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from network import Array, Learned, forward, highest
from race import Race
from zheng_fen import endgame

from referee import sdk
from tricks.games import MODELS
from tricks.guesses import guesses
from tricks.tables import Tables, Turns, play_out

CANDIDATES = 6
BATCH = 200
"""Rollouts in step. Every move that is still in the race is tried on the same guesses."""
LEGAL_MOVES = 40
"""So many cost as much as a rollout. Where hands have many, there are fewer rollouts."""


class Outlook(NamedTuple):
    depth: int
    """Moves that are played before the judge is asked."""
    trust: float
    """What a unit of the policy's score counts beside the rollouts."""
    doubt: float = math.inf
    """A move whose score is further below the best is not looked at."""
    batch: int = BATCH
    belief: float = 1
    """How far the reader is believed. It has only ever watched the policy."""


def outlook_for(turn: sdk.Turn[Any, Any]) -> Outlook | None:
    """Early in a hand, what lies far ahead is mostly luck. Late, it can be worked out."""
    if turn.rules.name == "zheng-fen":
        if len(turn.view.out) == turn.rules.players - 2:  # No card is hidden, so one guess will do.
            return Outlook(50, trust=0.002, batch=1)
        return Outlook(28, trust=0.005, belief=0.5) if sum(turn.view.cards_left) <= 34 else None
    draws = turn.view.stock_size // turn.rules.players
    if draws > 2:
        return Outlook(turn.rules.players + 2, trust=0.005, doubt=10)
    return Outlook(9, trust=0.003) if draws else Outlook(25, trust=0.001)


def choose(turn: sdk.Turn[Any, Any], learned: Learned, budget: int) -> Any:
    if len(turn.legal) == 1:
        return turn.legal[0]
    model, outlook = MODELS[turn.rules.name], outlook_for(turn)
    now = model.tables.behind(turn)
    sight, (table, moves) = model.sight(now), now.legal()
    scores = learned.policy.scores(sight.choices(table, moves)).round(6)
    order = np.argsort(-scores, kind="stable")
    moves, scores = moves[order], scores[order]
    if not budget or outlook is None:
        return now.named(int(moves[0]))
    if endgame.has_begun(turn):
        solved = endgame.best_move(turn.sample_state(), list(map(now.named, moves.tolist())))
        if solved is not None:
            return solved

    race = Race(outlook.trust * scores[scores > scores[0] - outlook.doubt][:CANDIDATES])
    rng = np.random.default_rng(turn.rng.getrandbits(64))
    guessing = guesses(sight, learned.reader, max(1, outlook.batch // 2), rng, outlook.belief)
    while len(race.left) > 1 and budget > 0:
        guessed = now[np.zeros(max(1, outlook.batch // len(race.left)), int)]
        guessed.redeal(next(guessing)[:, : len(guessed)], rng)
        tried = np.tile(moves[race.left], len(guessed))
        guessed = guessed[np.arange(len(guessed)).repeat(len(race.left))]
        rollouts = Rollouts(learned, outlook.depth, most=2 * BATCH * LEGAL_MOVES)
        worths = guessed.worth(turn.view, rollouts.expected(guessed, tried))
        race.enter(worths.reshape(-1, len(race.left)))
        budget -= max(BATCH, rollouts.met // LEGAL_MOVES)
    return now.named(int(moves[race.left[0]]))


class Rollouts:
    """All seats play as the policy would, for `depth` moves or until `most` legal ones were met."""

    def __init__(self, learned: Learned, depth: int, most: int) -> None:
        self.met = 0
        self._learned, self._depth, self._most = learned, depth, most

    def expected(self, tables: Tables, moves: Array) -> Array:
        """By seat, the rewards in sight after these moves."""
        self._judged, tried = np.zeros(tables.held.shape), tables[np.arange(len(tables))]
        tried.play(moves)
        return np.asarray(play_out(tried, self._decide) + self._judged)

    def _decide(self, turns: Turns) -> Array | None:
        policy, judge, _ = self._learned
        sight = MODELS[turns.tables.rules.name].sight(turns.tables)
        if self._depth and self.met < self._most:
            self._depth, self.met = self._depth - 1, self.met + len(turns.moves)
            return highest(policy.scores(sight.choices(turns.table, turns.moves)), turns.table)
        self._judged[:, turns.numbers] = sight.outlook(forward(judge, sight.laid_open().T)[-1])
        return None
