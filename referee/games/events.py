"""What everybody at the table sees happen."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple


class Event(NamedTuple):
    """One public happening. Read it by name: fields and kinds may be added."""

    kind: Literal["move", "hand", "result"]
    """A move, the end of a hand, or the end of the game."""
    seat: int | None = None
    """Who made the move. Nothing tells whether it had a choice."""
    move: Any = None
    scores: tuple[float, ...] = ()
    """For each seat, its points in the hand that ended, or its side's score in the game."""


class PublicHand(NamedTuple):
    plays: Sequence[tuple[int, Any]]
    """Each seat and move so far."""
    points: Sequence[float] | None = None
    """For each seat, once the hand has ended."""


def events_in(
    hands: Iterable[PublicHand], result: Sequence[float] | None, skip: int
) -> list[Event]:
    """All but the first `skip`. Those are only counted, so a long game costs no more to follow."""
    events = []
    for plays, points in hands:
        events += [Event("move", seat, move) for seat, move in plays[max(skip, 0) :]]
        skip -= len(plays)
        if points is not None:
            if skip <= 0:
                events.append(Event("hand", scores=tuple(points)))
            skip -= 1
    if result is not None and skip <= 0:
        events.append(Event("result", scores=tuple(result)))
    return events
