"""Learning to read the other hands, by telling the real cards from sampled ones."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from network import Array, Layers, Policy, Position, forward, highest
from tricks.guesses import MOST_OF_A_SORT, clues_in, holdings

from referee import sdk
from training import set_ups
from training.descent import Adam, backward, batches, new_layers
from training.ppo import log_softmax

HANDS, DECOYS = 256, 7
RIDDLES = 0.12
"""The part of all decisions that are learned from. Those of one hand are much alike."""
RATE, BATCH = 3e-3, 32


class Riddle(NamedTuple):
    clues: Array
    holdings: Array
    """The real ones first."""


class ReadingLearner:
    """It watches a policy that has finished learning."""

    measure = f"percent of real deals told from {DECOYS} sampled ones"

    def __init__(self, game: str, policy: Policy, rng: np.random.Generator) -> None:
        self._game, self._policy, self._rng = game, policy, rng
        width = riddle_of(sdk.new_game(game, seed=0)).clues.shape[1]
        self.reader: Layers = new_layers(rng, width, 48, 24, MOST_OF_A_SORT)
        self._descent = Adam(self.reader)

    def learn(self, left: float) -> float:
        """Returns its measure on the round's riddles, each from before it was learned from."""
        riddles, solved = list(self._watch()), 0.0
        for rows in batches(self._rng, len(riddles), BATCH):
            some = [riddles[row] for row in rows]
            values = forward(self.reader, np.vstack([riddle.clues for riddle in some]))
            scores = np.split(values[-1], np.cumsum([len(riddle.clues) for riddle in some])[:-1])
            slopes = []
            for riddle, own in zip(some, scores, strict=True):
                fits = np.tensordot(riddle.holdings, own)
                solved += np.mean(np.flatnonzero(fits == fits.max()) == 0)
                chances = np.exp(log_softmax(fits, np.array([len(fits)])))
                slopes.append(np.tensordot(chances, riddle.holdings, 1) - riddle.holdings[0])
            gradients, _ = backward(self.reader, values, np.vstack(slopes) / len(some))
            self._descent.step(gradients, RATE * (0.03 + 0.97 * left))
        return 100 * solved / len(riddles)

    def _watch(self) -> Iterator[Riddle]:
        rng, seed = self._rng, int(self._rng.integers(2**62))
        states = [
            sdk.new_game(self._game, seed=seed, deal=deal + 1, **set_ups.BY_GAME[self._game](rng))
            for deal in range(HANDS)
        ]
        while states := [state for state in states if not any(state.scores)]:
            features = sdk.features(*states, grouped=True)
            scores = self._policy.scores(features)
            drawn = highest(scores + rng.gumbel(size=len(scores)), features.turn)
            for state, choice in zip(states, features.choice[drawn].tolist(), strict=True):
                if len(state.legal) > 1 and rng.random() < RIDDLES:
                    yield riddle_of(state)
                state.play(state.legal[choice])


def riddle_of(state: Any) -> Riddle:
    turn, position = state.turn(), Position(state.rules, state.view)
    decoys = [turn.sample_state() for _ in range(DECOYS)]
    return Riddle(clues_in(position), holdings([state, *decoys], position))
