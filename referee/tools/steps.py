"""One line of the report of a check."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Outcome(StrEnum):
    OK = "ok"
    WARNING = "warning"
    """It would cost no game, but its author should know."""
    FAILED = "FAILED"


@dataclass(frozen=True)
class Step:
    title: str
    outcome: Outcome
    detail: str
    output: str = ""
    """What was printed, if that explains the outcome."""
    turn: bytes = b""
    """The turn that a bot failed."""
    seconds_a_game: float | None = None
    """What a seat of one game took it, if it finished its sample games."""

    @property
    def line(self) -> str:
        return f"{self.outcome:<7}  {self.title:<12}  {self.detail}"
