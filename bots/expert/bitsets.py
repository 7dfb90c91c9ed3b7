"""What all the games do with sets of cards that are the bits of integers."""

from __future__ import annotations

import numpy as np
from network import Array


def members(cards: Array) -> tuple[Array, Array]:
    """For each card of each set: the set's place, and the card's number."""
    bits = np.unpackbits(cards.astype("<i8").view(np.uint8), bitorder="little")
    at = np.flatnonzero(bits.view(bool))
    return at >> 6, at & 63
