"""Reusing a worker's bot processes, without ever showing one the same deal twice."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from referee.tournament.unit import Slot, Unit

MOST_PROCESSES = 48
"""Live bot processes of one worker."""

T = TypeVar("T")


@dataclass(eq=False)
class _Member(Generic[T]):
    bot: str
    process: T
    seen: int = 0
    """Bit n is set once it has been given deal n."""


class Pool(Generic[T]):
    """Knows a process only through `start` and `stop`, so a dry run can count with it too."""

    def __init__(
        self,
        limit: int,
        start: Callable[[str], T],
        stop: Callable[[T], object],
        memory_is_short: Callable[[], bool] = lambda: False,
    ) -> None:
        self._limit = limit
        self._start = start
        self._stop = stop
        self._memory_is_short = memory_is_short
        self._members: list[_Member[T]] = []
        """The least recently used first."""

    @property
    def processes(self) -> list[T]:
        return [member.process for member in self._members]

    def seat(self, unit: Unit) -> dict[Slot, T]:
        slots = [(bot, copy) for bot, count in unit.processes().items() for copy in range(count)]
        return self.lease(slots, (pairing.deal for pairing in unit.pairings))

    def lease(self, slots: list[Slot], deals: Iterable[int]) -> dict[Slot, T]:
        """A different process for each slot, none of which has seen any of `deals`."""
        numbers = set(deals)
        lowest = min(numbers, default=0)
        wanted = sum(1 << (deal - lowest) for deal in numbers) << lowest
        idle, leased = self._members, {}
        for slot in slots:
            fit = [member for member in idle if member.bot == slot[0] and not member.seen & wanted]
            if fit:
                leased[slot] = fit[-1]
                idle.remove(fit[-1])
        # One that has seen these deals is of no use until later ones come up, so it goes first.
        spare = sorted(idle, key=lambda member: not member.seen & wanted)
        while spare and len(leased) < len(slots):
            if len(idle) + len(slots) <= self._limit and not self._memory_is_short():
                break
            idle.remove(spare[0])
            self._stop(spare.pop(0).process)
        for slot in slots:
            member = leased[slot] = leased.get(slot) or _Member(slot[0], self._start(slot[0]))
            member.seen |= wanted
            self._members.append(member)
        return {slot: leased[slot].process for slot in slots}
