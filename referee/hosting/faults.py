"""The ways in which a bot can fail."""

import re
import textwrap
from enum import StrEnum

_OUTPUT_LINES = 20
_OUR_MODULE = re.compile(r"(?<![\w./])referee(?:\.[a-z_]\w*)+\.(?=_?[A-Z])")


class FaultKind(StrEnum):
    ERROR = "error"
    """It reported that it could not answer, as the SDK does when `choose` raises."""
    ILLEGAL = "illegal"
    """Its answer was no index of a legal move."""
    TIMEOUT = "timeout"
    CRASH = "crash"
    """Its process ended."""
    DISCONNECT = "disconnect"
    """Its stream ended while its process lived."""
    PROTOCOL = "protocol"
    """It answered twice or out of turn, or sent something unreadable or too large."""
    MEMORY = "memory"
    """It outgrew `memory_mb`, or a sandbox's count of processes."""
    START = "start"
    """It did not get as far as its hello."""


class BotFault(Exception):
    """A bot failed. Its process is gone by the time this is caught."""

    def __init__(self, kind: FaultKind, message: str, output: str = "") -> None:
        message = _without_our_modules(message)
        super().__init__(message)
        self.kind = kind
        self.message = message
        self.output = _without_our_modules(output)
        """Its traceback, or else the last that it printed."""
        self.seconds = 0.0
        self.suspects = 1
        """How many turns, from the oldest unanswered one on, may be the one that it failed."""
        self.excuse = ""
        """Why this is no fault after all, provided that a fresh process answers those turns."""


def _without_our_modules(text: str) -> str:
    """Return the text with Referee's classes named as a bot's author knows them, as IllegalMove."""
    return _OUR_MODULE.sub("", text)


def quoted(output: str) -> str:
    """The end of a bot's output, set off on lines of its own."""
    lines = [line[:400] for line in output.rstrip().splitlines()[-_OUTPUT_LINES:]]
    return "\n" + textwrap.indent("\n".join(lines), "  | ", lambda _: True) if lines else ""
