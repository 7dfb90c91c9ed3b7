"""Learning to read the other hands, by telling the real ones from some with two cards swapped."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from bitsets import members
from network import Array, Layers, Policy, forward, highest
from tricks.arrays import count
from tricks.games import MODELS
from tricks.guesses import outputs_for, rows_of, swapped
from tricks.tables import Sight, Turns, play_out

from referee import sdk
from training import set_ups
from training.descent import Soap, backward, batches, new_layers

SET_UPS, TABLES, DECOYS = 3, 512, 24
RIDDLES = 0.15
"""The part of all decisions that are learned from. Those of one hand are much alike."""
RATE, BATCH = 3e-3, 8
"""A step of descent takes so many riddles, each of which is one moment at some tables."""


class Riddle(NamedTuple):
    clues: Array
    outputs: Array
    """The real hands' first, and then the decoys'."""


class ReadingLearner:
    """It watches a policy that has finished learning."""

    measure = "percent of swaps of two hidden cards found out"

    def __init__(self, game: str, policy: Policy, rng: np.random.Generator) -> None:
        self._game, self._model, self._policy, self._rng = game, MODELS[game], policy, rng
        sight = self._model.sight(self._model.tables.deal(sdk.new_game(game).rules, 1, rng))
        self.reader: Layers = new_layers(rng, len(sight.clues()), 96, 48, sight.SORTS)
        self._descent = Soap(self.reader)

    def learn(self, left: float) -> float:
        """Returns its measure on the round's riddles, each from before it was learned from."""
        riddles: list[Riddle] = []
        for _ in range(SET_UPS):
            rules = set_ups.rules_for(self._game, self._rng)
            tables = self._model.tables.deal(rules, TABLES, self._rng)
            play_out(tables, lambda turns: self._watch(turns, riddles))
        leads = []
        for rows in batches(self._rng, len(riddles), BATCH):
            gradients, found = zip(*(self._solve(riddles[row]) for row in rows), strict=True)
            summed = [np.sum(each, axis=0) for each in zip(*gradients, strict=True)]
            self._descent.step(summed, RATE * (0.03 + 0.97 * left))
            leads += found
        signs = np.sign(np.concatenate(leads))
        return float(100 * np.mean(signs[signs != 0] > 0))

    def _solve(self, riddle: Riddle) -> tuple[Layers, Array]:
        """The gradients of a logistic loss, and by how much the real hands fit better."""
        values = forward(self.reader, riddle.clues)
        scores, (real, decoys) = values[-1], np.split(riddle.outputs, [1])
        leads = (scores.take(real) - scores.take(decoys)).sum(axis=(1, 2))
        doubts = (1 - np.tanh(leads / 2)) / (DECOYS * TABLES)
        pulls = np.vstack([-doubts.sum(axis=0), doubts])[:, None, None]
        pulls = np.broadcast_to(pulls, riddle.outputs.shape)
        slope = np.bincount(riddle.outputs.ravel(), pulls.ravel(), scores.size).astype(np.float32)
        return backward(self.reader, values, slope.reshape(scores.shape))[0], leads.ravel()

    def _watch(self, turns: Turns, riddles: list[Riddle]) -> Array:
        if len(some := np.flatnonzero(self._rng.random(len(turns.numbers)) < RIDDLES)):
            riddles.append(self._riddle(self._model.sight(turns.tables[some])))
        choices = self._model.sight(turns.tables).choices(turns.table, turns.moves)
        luck = self._rng.gumbel(size=len(turns.table))
        return highest(self._policy.scores(choices) + luck, turns.table)

    def _riddle(self, sight: Sight) -> Riddle:
        real, sizes = sight.held[1:], count(sight.unseen).astype(int)
        _, cards = members(sight.unseen)
        drawn = sizes.cumsum() - sizes + self._rng.integers(sizes, size=(2, DECOYS, 1, len(sizes)))
        decoys = swapped(real, np.bitwise_xor(*1 << cards[drawn]))
        return Riddle(rows_of(sight.clues()), outputs_for(sight, np.vstack([real[None], decoys])))
