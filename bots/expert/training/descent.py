"""Gradient descent on the networks of network.py."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from network import Array, Layers, forward

LONGEST_GRADIENT = 1.0


def new_layers(rng: np.random.Generator, *sizes: int, last_scale: float = 0.1) -> Layers:
    layers = [rng.normal(0, (2 / ins) ** 0.5, (ins + 1, outs)) for ins, outs in pairwise(sizes)]
    for layer in layers:
        layer[-1] = 0
    layers[-1] *= last_scale
    return [layer.astype(np.float32) for layer in layers]


def backward(layers: Layers, values: list[Array], slope: Array) -> tuple[Layers, Array]:
    """From the loss's slope in the outputs, that in each layer and in the first layer's sums."""
    gradients: Layers = []
    for number in reversed(range(len(layers))):
        gradients.insert(0, np.vstack([values[number].T @ slope, slope.sum(axis=0)]))
        if number:
            slope = np.dot(slope, layers[number][:-1].T)
            slope *= values[number] > 0
    return gradients, slope


class Adam:
    """Kingma and Ba's method. It changes the layers in place."""

    def __init__(self, layers: Layers) -> None:
        self.layers = layers
        self._means = [np.zeros_like(layer) for layer in layers]
        self._squares = [np.zeros_like(layer) for layer in layers]
        self._steps = 0

    def step(self, gradients: Layers, rate: float) -> None:
        for layer, change in zip(self.layers, self._changes(gradients, rate), strict=True):
            layer -= change

    def regress(self, inputs: Array, targets: Array, rate: float) -> None:
        """One step towards outputs that equal the targets."""
        values = forward(self.layers, inputs)
        error = (values[-1] - targets.astype(np.float32)) / len(targets)
        self.step(backward(self.layers, values, error)[0], rate)

    def _changes(self, gradients: Layers, rate: float) -> Iterator[Array]:
        self._steps += 1
        length = sum(float(np.vdot(each, each)) for each in gradients) ** 0.5
        scale = min(1, LONGEST_GRADIENT / (length + 1e-12))
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for gradient, mean, square in zip(gradients, self._means, self._squares, strict=True):
            # The tiny term keeps idle weights' moments from becoming denormal, which is slow.
            gradient = gradient * scale + 1e-15
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            yield rate * mean / (np.sqrt(square) + 1e-7)


class Soap(Adam):
    """Adam along the axes in which a layer's gradients vary independently (Vyas and others, 2024).

    Features that are much alike, or seldom set, are learned far sooner this way.
    """

    def __init__(self, layers: Layers) -> None:
        super().__init__(layers)
        self._spreads = [[np.zeros((n, n), np.float32) for n in each.shape] for each in layers]
        self._axes = [[np.eye(n, dtype=np.float32) for n in each.shape] for each in layers]

    def _changes(self, gradients: Layers, rate: float) -> Iterator[Array]:
        is_early = self._steps < 50
        if is_early or self._steps % 3 == 0:
            for gradient, (ins, outs) in zip(gradients, self._spreads, strict=True):
                ins += 0.02 * (gradient @ gradient.T - ins)
                outs += 0.02 * (gradient.T @ gradient - outs)
        if self._steps % (10 if is_early else 50) == 0:
            self._turn_axes()
        turned = [a.T @ each @ b for each, (a, b) in zip(gradients, self._axes, strict=True)]
        for change, (a, b) in zip(super()._changes(turned, rate), self._axes, strict=True):
            yield a @ change @ b.T

    def _turn_axes(self) -> None:
        for number, spreads in enumerate(self._spreads):
            for spread in spreads:
                spread[abs(spread) < 1e-20] = 0  # Or it would become denormal.
            axes = [np.linalg.eigh(spread)[1] for spread in spreads]
            a, b = (new.T @ old for new, old in zip(axes, self._axes[number], strict=True))
            self._means[number] = a @ self._means[number] @ b.T
            self._squares[number] = a**2 @ self._squares[number] @ (b**2).T
            self._axes[number] = axes


def batches(rng: np.random.Generator, count: int, size: int) -> list[Array]:
    return np.array_split(rng.permutation(count), max(1, count // size))
