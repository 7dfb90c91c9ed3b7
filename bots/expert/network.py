"""Small networks in numpy, and the files that hold their weights."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from referee import sdk

WEIGHTS = Path(__file__).with_name("weights")

Array = NDArray[Any]
Layers = list[Array]
"""Each is a matrix whose last row holds the biases."""


class Position(NamedTuple):
    """All that `sdk.features` needs of a turn."""

    rules: Any
    view: Any
    legal: tuple[Any, ...] = ()


class Choices(NamedTuple):
    """All that a policy needs of `sdk.features`."""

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

    def scores(self, features: Any) -> Array:
        context = forward(self.context, features.views)[-1]
        return forward(self.scoring, features.moves, context[features.turn])[-1][:, 0]

    def moves(self, turns: list[Any]) -> list[Any]:
        """The best for each."""
        features = sdk.features(*turns, grouped=True)
        best = highest(self.scores(features), features.turn)
        return [turn.legal[at] for turn, at in zip(turns, features.choice[best], strict=True)]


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


def load(file: Path) -> dict[str, Layers]:
    """In double precision, so that every machine chooses the same moves."""
    networks: dict[str, Layers] = {}
    with np.load(file) as arrays:
        for key in sorted(arrays):
            networks.setdefault(key.split()[0], []).append(arrays[key].astype(np.float64))
    return networks
