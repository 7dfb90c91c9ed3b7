"""Helpers for arrays whose last axis is the table. A set of cards is the bits of an integer."""

from __future__ import annotations

from typing import Any

import numpy as np
from network import Array

count = np.bitwise_count


def singly(cards: int) -> Array:
    """A set for each card."""
    return np.array([1 << number for number in range(cards.bit_length()) if cards >> number & 1])


def shuffled(cards: int, tables: int, rng: np.random.Generator) -> Array:
    """The cards singly, in another order at each table."""
    return rng.permuted(np.tile(singly(cards), (tables, 1)), axis=1).T


def dealt(deck: Array, sizes: Any) -> Array:
    """Hands of these sizes from the top."""
    return np.array([part.sum(axis=0) for part in np.split(deck, np.cumsum(sizes))[:-1]])


def one_hot(values: Array, *among: Any) -> Array:
    return np.asarray(np.equal.outer(among, values))


def stacked(*parts: Any) -> Array:
    """A row for each feature. The first part tells the tables, and a number holds for all."""
    tables = parts[0].shape[-1]
    rows = [each.reshape(-1, tables) if np.ndim(each) else [[each] * tables] for each in parts]
    return np.concatenate(rows, dtype=np.float32)


def by_seat(seats: int, *parts: Array) -> Array:
    """Parts that go by seat and table, with zeros for the seats that nobody has."""
    *_, taken, tables = parts[0].shape
    features = np.concatenate([each.reshape(-1, taken, tables) for each in parts], dtype=np.float32)
    padded = np.zeros((len(features), seats, tables), np.float32)
    padded[:, :taken] = features
    return padded


def spread(*parts: Array) -> Array:
    """Parts that broadcast to the three last axes of the first. A fourth counts features."""
    shape = parts[0].shape[-3:]
    features = [np.broadcast_to(p, (len(p) if p.ndim == 4 else 1, *shape)) for p in parts]
    return np.concatenate(features, dtype=np.float32)
