"""What the coordinator needs of whatever decides which games are wanted."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Mapping, Sequence
from typing import Protocol

from referee.hosting.program.description import Program
from referee.match.records import Play
from referee.runner.messages import Unit
from referee.runner.pace import Pace
from referee.runner.pairing import Pairing


class ProgramsReplaced(Exception):
    """From `record`: no game in play can be trusted, so the workers must start over."""


class Dispatch(Protocol):
    """Shares the missing games out among the workers of one pool."""

    def take(self, worker: Hashable, workers: int) -> list[Pairing]:
        """The next games for a free worker, if there are any."""

    def release(
        self, worker: Hashable, finished: int, thinking: Mapping[str, float] | None = None
    ) -> None:
        """The worker's task has ended, with so many games, which are recorded next.

        `thinking` has the seconds that each bot took. It is None if the worker has been lost.
        """

    def discard_wave(self) -> None:
        """Games that have yet to be taken may no longer be the ones that are wanted."""


class WorkSource(Protocol):
    @property
    def played(self) -> int: ...

    @property
    def total(self) -> int:
        """How many games there will be at most, as far as that is known."""

    def is_done(self) -> bool: ...

    def dispatcher(self, pace: Pace) -> Dispatch:
        """For a new pool of workers. Whatever an earlier one was playing is missing again."""

    def unit(self, pairings: Sequence[Pairing]) -> Unit:
        """These games with all that a worker needs to play them."""

    def record(self, plays: Sequence[Play]) -> bool:
        """Keep any finished games. Returns whether they change which others are wanted."""

    def keep_output(self, games: Collection[int], output: Mapping[str, bytes]) -> None:
        """What bots printed on the worker that has these games."""

    def programs_to_try(self) -> list[Program]:
        """Those that must be seen to start before any game is played."""

    def cannot_start(self, program: Program, message: str, output: str) -> None: ...

    def bots_started(self) -> None:
        """All have been tried, and games are about to be played."""
