"""What the coordinator needs of whatever decides which games are wanted."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Protocol

from referee.hosting.program.description import Program
from referee.results.records import Play
from referee.schedule.pairing import Pairing
from referee.workers.messages import Unit


class ProgramsReplaced(Exception):
    """From `record`: no game in play can be trusted, so the workers must start over."""


class MissingGames(Protocol):
    """The part that the dispatcher uses."""

    @property
    def bots(self) -> Collection[str]: ...

    @property
    def played(self) -> int: ...

    @property
    def may_end_early(self) -> bool:
        """If so, few games should be in play at a time, since they may be played in vain."""

    def missing(self, most: int, in_play: Collection[int]) -> list[Pairing]:
        """Whole deals of about `most` games in all. Fewer only if they are urgent or the last."""

    def reconsider(self) -> None:
        """Games that `missing` gave will not be recorded, and must come up again."""


class WorkSource(MissingGames, Protocol):
    @property
    def total(self) -> int:
        """How many games there will be at most."""

    def is_done(self) -> bool: ...

    def unit(self, pairings: Sequence[Pairing]) -> Unit:
        """These games with all that a worker needs to play them."""

    def record(self, plays: Sequence[Play]) -> bool:
        """Keep finished games. Returns whether they change those that `missing` gave before."""

    def programs_to_try(self) -> list[Program]:
        """Those that must be seen to start before any game is played."""

    def cannot_start(self, program: Program, message: str, output: str) -> None: ...

    def bots_started(self) -> None:
        """All have been tried, and games are about to be played."""
