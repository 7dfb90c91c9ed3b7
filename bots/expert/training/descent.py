"""Gradient descent on the networks of network.py."""

from __future__ import annotations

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
        self._steps += 1
        length = sum(float(np.vdot(each, each)) for each in gradients) ** 0.5
        scale = min(1, LONGEST_GRADIENT / (length + 1e-12))
        rate *= (1 - 0.999**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for layer, gradient, mean, square in zip(
            self.layers, gradients, self._means, self._squares, strict=True
        ):
            # The tiny term keeps idle weights' moments from becoming denormal, which is slow.
            gradient = gradient * scale + 1e-15
            mean += 0.1 * (gradient - mean)
            square += 0.001 * (gradient * gradient - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-7)

    def regress(self, inputs: Array, targets: Array, rate: float) -> None:
        """One step towards outputs that equal the targets."""
        values = forward(self.layers, inputs)
        error = (values[-1] - targets.astype(np.float32)) / len(targets)
        self.step(backward(self.layers, values, error)[0], rate)


def batches(rng: np.random.Generator, count: int, size: int) -> list[Array]:
    return np.array_split(rng.permutation(count), max(1, count // size))
