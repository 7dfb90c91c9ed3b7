"""Who sits where: the seat orders in which a table plays its deals.

Stored games are verified against these orders, so they must not change.
"""

from __future__ import annotations

import functools
import itertools
from collections import Counter

from referee.games.deal import Deal

MOST_MIXED_SEATS = 6
_MOST_PLACES_IN_FULL = 6
_CIRCLES_BY_LOT = 120

Seating = tuple[int, ...]
"""For each seat, which of the table's bots takes it."""
Rotations = tuple[Seating, ...]
"""The seatings of all games of one deal."""


def table_size(sides: tuple[int, ...], mixed: bool, bots: int) -> int:
    """Return how many different bots sit at a table."""
    return min(bots, len(sides) if mixed else len(set(sides)))


@functools.cache
def cycle(sides: tuple[int, ...], mixed: bool, bots: int) -> tuple[Rotations, ...]:
    """Return the rotations of the first deal, of the second and so on, until they repeat."""
    if mixed:
        return (_every_pairing(len(sides)),)
    orders = _most_even_first(_circles(len(set(sides)), bots))
    # A bot takes a whole side, with a process in each of its seats.
    return tuple(
        tuple(tuple(turned[side] for side in sides) for turned in _rotations(order))
        for order in orders
    )


def _rotations(order: Seating) -> Rotations:
    return tuple(dict.fromkeys(order[-i:] + order[:-i] for i in range(len(order))))


def _every_pairing(seats: int) -> Rotations:
    """Return the even permutations, in which every bot has each seat once with each partner."""
    return tuple(
        order
        for order in itertools.permutations(range(seats))
        if sum(a > b for a, b in itertools.combinations(order, 2)) % 2 == 0
    )


def _circles(places: int, bots: int) -> list[Seating]:
    """Return every way to fill a round table so that no bot has two places more than another."""
    if places > _MOST_PLACES_IN_FULL:
        return _some_circles(places, bots)
    each, spare = divmod(places, bots)
    circles = {
        min(_rotations(order))
        for extra in itertools.combinations(range(bots), spare)
        for order in itertools.permutations([*range(bots)] * each + [*extra])
    }
    return sorted(circles)


def _some_circles(places: int, bots: int) -> list[Seating]:
    """Return some of `_circles`, where all are too many. The bots take turns at spare places."""
    lots = Deal(b"seatings")
    orders = (
        lots.shuffled([(first + place) % bots for place in range(places)], first)
        for first in range(_CIRCLES_BY_LOT)
    )
    return sorted({min(_rotations(tuple(order))) for order in orders})


def _most_even_first(circles: list[Seating]) -> list[Seating]:
    """Order the circles so that any first few share seats, and who follows whom, evenly."""
    seats: Counter[int] = Counter()
    follows: Counter[tuple[int, int]] = Counter()

    def pairs(circle: Seating) -> Counter[tuple[int, int]]:
        return Counter(zip(circle, circle[1:] + circle[:1], strict=True))

    def crowding(circle: Seating) -> tuple[int, int]:
        repeats = sum(n * (2 * follows[pair] + n) for pair, n in left[circle].items())
        return sum(seats[bot] for bot in circle), repeats

    ordered, left = [], {circle: pairs(circle) for circle in circles}
    while left:
        ordered.append(min(left, key=crowding))
        seats.update(ordered[-1])
        follows.update(left.pop(ordered[-1]))
    return ordered
