"""Small networks in numpy, and the files that hold their weights."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).with_name("weights")

Array = NDArray[Any]
Layers = list[Array]
"""Each is a matrix whose last row holds the biases."""


class Choices(NamedTuple):
    """What a policy chooses from: a row for each view, and for each move with its view's number."""

    views: Array
    moves: Array
    turn: Array


def forward(layers: Layers, inputs: Array, added: Array | None = None) -> list[Array]:
    """The inputs and each layer's outputs. `added` joins the first layer's sums."""
    values = [inputs.astype(layers[0].dtype, copy=False)]
    for number, layer in enumerate(layers):
        sums = values[-1] @ layer[:-1]
        sums += layer[-1]
        if added is not None and number == 0:
            sums += added
        values.append(sums if number == len(layers) - 1 else np.maximum(sums, 0, out=sums))
    return values


class Policy(NamedTuple):
    """One network sums the view up, and another scores each move in the light of that."""

    context: Layers
    scoring: Layers

    def scores(self, choices: Choices) -> Array:
        context = forward(self.context, choices.views)[-1]
        return forward(self.scoring, choices.moves, context[choices.turn])[-1][:, 0]


class Learned(NamedTuple):
    """All that is known of one game."""

    policy: Policy
    judge: Layers
    """What a position is worth."""
    reader: Layers
    """How well hidden hands fit the play so far. The solitaire has none."""


def highest(scores: Array, turn: Array) -> Array:
    """For each turn, its first row with its highest score. Rounding hides arithmetic's noise."""
    scores, starts = scores.round(6), np.flatnonzero(np.diff(turn, prepend=-1))
    best = np.flatnonzero(scores == np.maximum.reduceat(scores, starts)[turn])
    return best[np.diff(turn[best], prepend=-1) > 0]


def save(file: Path, networks: Mapping[str, Layers]) -> None:
    arrays: dict[str, Any] = {
        f"{name} {number}": layer.astype(np.float16)
        for name, layers in networks.items()
        for number, layer in enumerate(layers)
    }
    draft = file.with_suffix(".part.npz")
    np.savez_compressed(draft, **arrays)
    draft.replace(file)


def load(file: Path, precision: type = np.float64) -> dict[str, Layers]:
    """By default in double precision, so that every machine chooses the same moves."""
    networks: dict[str, Layers] = {}
    with np.load(file) as arrays:
        for key in sorted(arrays):
            networks.setdefault(key.split()[0], []).append(arrays[key].astype(precision))
    return networks
