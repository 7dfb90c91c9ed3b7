"""How each seat has played each suit, which tells of its cards.

Most habits are the number of cards that the seat has drawn since it last did that.
"""

from __future__ import annotations

import numpy as np
from network import Array

from yukon.cardsets import HEIGHT, JACKS, POINTS, SUIT

UNDER_RIVAL, UNDER_PARTNER, OVER, LED, THROWN = range(5)
"""How a card was played. Each is two habits: with a card that counts nothing, and with another."""
ROOM, LAST_HEIGHT = 10, 11
"""How many of the seat's cards can be of the suit, and the last that it played, from 1."""
NEVER = 20
FRESHNESS = (0.75 ** np.arange(2 * NEVER) * (np.arange(2 * NEVER) < NEVER)).astype(np.float32)
"""By draws, about the chance that a card in hand was there before them."""


def none_yet(seats: int, tables: int) -> Array:
    """By habit, suit, seat and table."""
    habits = np.full((LAST_HEIGHT + 1, JACKS + 1, seats, tables), NEVER, np.int8)
    habits[LAST_HEIGHT] = 0
    return habits


def note(habits: Array, seat: Array, cards: Array, led: Array | None, standing: Array) -> None:
    suit, each = SUIT[cards], np.arange(len(cards))
    habits[ROOM, suit, seat, each] -= 1
    habits[LAST_HEIGHT, suit, seat, each] = HEIGHT[cards] + 1
    if led is None:
        habits[2 * LED + (POINTS[cards] > 0), suit, seat, each] = 0
        return
    fails = suit != led
    throws = fails & (suit != JACKS)
    habits[2 * np.where(throws, THROWN, standing) + (POINTS[cards] > 0), suit, seat, each] = 0
    habits[ROOM, led[fails], seat[fails], each[fails]] = 0
    habits[ROOM, JACKS, seat[throws], each[throws]] = 0


def note_draw(habits: Array) -> None:
    habits[:LAST_HEIGHT] += 1
