"""Marking what a bot prints with its turn, which the referee cannot tell within a batch."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from functools import partial

from referee.protocol import TURN_MARK

_LINE_START = re.compile(r"^(?=.)", re.MULTILINE)


class Marks:
    """Takes over `write` on the standard streams themselves, so that log handlers use it too."""

    def __init__(self) -> None:
        self.turn: int | None = None
        """The number of the turn that is being thought about, if its output needs a mark."""
        for stream in filter(None, (sys.__stdout__, sys.__stderr__)):
            vars(stream)["write"] = partial(self._write, stream.write)

    def _write(self, write: Callable[[str], int], text: str) -> int:
        turn = self.turn
        write(text if turn is None else _LINE_START.sub(TURN_MARK.format(turn), text))
        return len(text)
