"""What the coordinator and its workers say to each other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from referee.games.base import AnyGame
from referee.hosting.limits import Limits
from referee.hosting.program import Program
from referee.results.records import Play

Slot = tuple[str, int]
"""A bot's first, second or further process at a table."""


class Pairing(NamedTuple):
    """A game to play."""

    game: int
    position: int
    deal: int
    deal_number: int
    rotation: int
    bots: tuple[str, ...]
    stand_ins: int

    def slots(self) -> list[Slot | None]:
        """The process for each seat, or None for a stand-in."""
        bots = self.bots
        return [
            None if self.stand_ins >> seat & 1 else (bot, bots[:seat].count(bot))
            for seat, bot in enumerate(bots)
        ]


@dataclass(frozen=True)
class Setup:
    """The first message to a worker."""

    game: AnyGame
    seed: str
    programs: Mapping[str, Program]
    limits: Limits
    most_processes: int
    cores: tuple[int, ...] = ()
    """Those that its bots think on."""


@dataclass(frozen=True)
class Unit:
    """Games of one table and one rotation, and so of different deals, to play side by side."""

    pairings: Sequence[Pairing]
    faults: Mapping[str, Sequence[int]]
    """For each bot, the positions in the schedule of its faults so far."""

    def processes(self) -> Counter[str]:
        """How many processes of each bot it takes."""
        seatings = {(each.bots, each.stand_ins): each for each in self.pairings}.values()
        slots = {slot for pairing in seatings for slot in pairing.slots() if slot}
        return Counter(bot for bot, _ in sorted(slots))


@dataclass(frozen=True)
class Trial:
    """Asks whether a bot starts at all."""

    bot: str


@dataclass(frozen=True)
class Dismissal:
    """Asks a worker to let its bots exit in their own time."""


Task = Unit | Trial | Dismissal


@dataclass(frozen=True)
class Progress:
    """A worker's news of its task."""

    plays: Sequence[Play]
    output: Mapping[str, bytes]
    done: bool
    cpu_seconds: float = 0
    """The worker's own, on a unit that is done."""
    overloaded: bool = False
    """Whether its bots have had to queue for their cores much of the time."""
    start_failure: tuple[str, str] | None = None
    """After a Trial that failed: what happened, and the end of the bot's output."""


@dataclass(frozen=True)
class Lost:
    """A worker is gone, and its task with it. A cause means that another would fare no better."""

    cause: str = ""
