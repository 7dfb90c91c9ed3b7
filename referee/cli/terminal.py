"""Prints results to standard output, and progress, warnings and errors to standard error."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, TextIO

from referee.report.text import printable

if TYPE_CHECKING:
    from rich.console import Console


def out() -> Console:
    from rich.console import Console

    class PipeTolerantConsole(Console):
        def on_broken_pipe(self) -> None:
            _discard(sys.stdout)

    return PipeTolerantConsole(markup=False, highlight=False, emoji=False)


def print_rows(rows: Sequence[Sequence[object]]) -> None:
    """Print a plain table with one line for each row, however long its cells are."""
    from referee.report.grid import aligned

    for line in aligned([[printable(str(cell)) for cell in row] for row in rows], widest=30):
        print(line)


def notify(text: str) -> None:
    """Print text to standard error, with any control characters spelled out."""
    try:
        print(printable(text, keep_newlines=True), file=sys.stderr, flush=True)
    except BrokenPipeError:
        _discard(sys.stderr)
    except OSError:
        pass  # A log on a full disk is not worth ending the work for.


def warn(text: str) -> None:
    notify(f"warning: {text}")


def _discard(stream: TextIO) -> None:
    """Point a stream whose reader has gone, as `head` does, at /dev/null so that work goes on."""
    nowhere = os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, stream.fileno())
    os.close(nowhere)


class PrintableOutput(io.StringIO):
    """A stream that writes to standard output with control characters spelled out."""

    def write(self, text: str) -> int:
        return sys.stdout.write(printable(text, keep_newlines=True))
