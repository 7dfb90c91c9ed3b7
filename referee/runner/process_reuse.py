"""Reusing a worker's bot processes, without ever showing one the same deal twice."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from referee.runner.pairing import Pairing, Slot

MOST_LIVE_BOTS = 48
"""The most bot processes that one worker keeps alive."""

Bot = TypeVar("Bot")
T = TypeVar("T")


@dataclass(eq=False)
class _LiveBot(Generic[Bot, T]):
    name: str
    bot: Bot
    process: T
    seen: int = 0
    """Bit n is set once it has been given deal n."""


class BotProcesses(Generic[Bot, T]):
    """A worker's bot processes, which it knows only through `start` and `stop`."""

    def __init__(
        self,
        limit: int,
        start: Callable[[Bot], T],
        stop: Callable[[T], object],
        memory_is_short: Callable[[], bool] = lambda: False,
    ) -> None:
        self._limit = limit
        self._start = start
        self._stop = stop
        self._memory_is_short = memory_is_short
        self._live: list[_LiveBot[Bot, T]] = []
        """The processes that are alive, the least recently used first."""

    @property
    def processes(self) -> list[T]:
        return [live.process for live in self._live]

    def seat(self, pairings: Sequence[Pairing], bots: Mapping[str, Bot]) -> dict[Slot, T]:
        """Return the processes that play these games side by side."""
        seatings = {(each.bots, each.stand_ins): each for each in pairings}.values()
        slots = sorted({slot for pairing in seatings for slot in pairing.slots() if slot})
        return self.lease({slot: bots[slot[0]] for slot in slots}, (each.deal for each in pairings))

    def lease(self, slots: Mapping[Slot, Bot], deals: Iterable[int]) -> dict[Slot, T]:
        """Return a different process for each slot, none of which has seen any of `deals`."""
        numbers = set(deals)
        lowest = min(numbers, default=0)
        wanted = sum(1 << (deal - lowest) for deal in numbers) << lowest
        self._stop_superseded({slot[0]: bot for slot, bot in slots.items()})
        idle, leased = self._live, {}
        for slot, bot in slots.items():
            fit = [live for live in idle if live.bot == bot and not live.seen & wanted]
            if fit:
                leased[slot] = fit[-1]
                idle.remove(fit[-1])
        # One that has seen these deals is of no use until later ones come up, so it goes first.
        spare = sorted(idle, key=lambda live: not live.seen & wanted)
        while spare and len(leased) < len(slots):
            if len(idle) + len(slots) <= self._limit and not self._memory_is_short():
                break
            idle.remove(spare[0])
            self._stop(spare.pop(0).process)
        for slot, bot in slots.items():
            live = leased[slot] = leased.get(slot) or _LiveBot(slot[0], bot, self._start(bot))
            live.seen |= wanted
            self._live.append(live)
        return {slot: leased[slot].process for slot in slots}

    def set_aside(self, processes: Iterable[T]) -> Callable[[], None]:
        """Neither lease nor stop these processes until the function that is returned is called."""
        wanted = list(processes)
        apart = [live for live in self._live if live.process in wanted]
        self._live = [live for live in self._live if live not in apart]
        return lambda: self._live.extend(apart)

    def _stop_superseded(self, bots: Mapping[str, Bot]) -> None:
        """Stop the processes whose name now means another program, as happens in a tuning."""
        for live in [each for each in self._live if bots.get(each.name, each.bot) != each.bot]:
            self._live.remove(live)
            self._stop(live.process)
