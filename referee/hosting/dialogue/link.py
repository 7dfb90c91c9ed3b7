"""What the dialogue with a bot needs of the process and the transport beneath it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from referee.hosting.meter import Meter


class Link(Protocol):
    """One started bot. The methods that wait raise BotFault if it has failed, and say how."""

    def greeting(self, timeout: float) -> int | None:
        """The most turns that it takes in one message, once it has said that it is ready."""

    def resume(self) -> float:
        """Let it think, and no other bot. Returns for how many seconds it had been paused."""

    def send(self, turns: Sequence[bytes]) -> int:
        """Send as many turns as fit in one message, and return how many that is."""

    def receive(self, timeout: float) -> list[int] | None:
        """Its choices for one or more of the oldest unanswered turns, if any come in time."""

    def meter(self) -> Meter:
        """Begin to measure its use of the processor."""

    def check_limits(self) -> None:
        """Raise BotFault if it holds too much memory or too many processes."""

    @property
    def lost(self) -> bool:
        """Whether its process or its connection has ended."""

    def log(self, text: str) -> None:
        """Add a line of the referee's to its log."""

    def dismiss(self) -> None:
        """Tell it that there are no more turns."""

    def close(self, patience: float = 0) -> int | None:
        """Kill what is left of it. Returns its exit status if it had ended by itself."""

    def last_words(self) -> str:
        """The end of what it printed, once it is closed."""
