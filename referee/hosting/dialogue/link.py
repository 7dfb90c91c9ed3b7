"""What the dialogue with a bot needs of the process and the transport beneath it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from referee.games.events import Event
from referee.hosting.meter import Meter
from referee.protocol.questions import Question


class Greeting(NamedTuple):
    max_batch: int
    """The most turns that the bot takes in one message."""
    wants_events: bool = False


class Batch(NamedTuple):
    turns: Sequence[Question]
    events: Sequence[Sequence[Event]]
    """To go with each of them."""
    ended: Sequence[bytes]
    """The ids of games that the bot may forget."""


class Reply(NamedTuple):
    """For one or more of the oldest unanswered turns."""

    choices: list[int]
    notes: Sequence[str] = ()
    """One for each choice, or none."""
    unshared_clock: bool = False
    """Whether it asks never to have one `move_time` for several turns."""


class Link(Protocol):
    """One started bot. The methods that wait raise BotFault if it has failed, and say how."""

    greeting_name: str
    """As in "it crashed before its hello"."""

    def greeting(self, timeout: float) -> Greeting | None:
        """What it asks for, once it has said that it is ready."""

    def resume(self) -> float:
        """Let it think, and no other bot. Returns for how many seconds it had been paused."""

    def send(self, batch: Batch) -> int:
        """Send as many turns as fit in one message, and return how many that is."""

    def receive(self, timeout: float) -> Reply | None:
        """Its next answers, if any come in time."""

    def why_silent(self) -> str:
        """A likely mistake, if one shows once its time is up. It is of no use afterwards."""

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
