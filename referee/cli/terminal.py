"""Results go to standard output; progress, warnings and errors to standard error."""

from __future__ import annotations

import io
import sys
from typing import TYPE_CHECKING

from referee.report.text import printable

if TYPE_CHECKING:
    from rich.console import Console


def out() -> Console:
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


def tell(text: str) -> None:
    """Print to standard error. The text may hold a stranger's words."""
    print(printable(text, keep_newlines=True), file=sys.stderr, flush=True)


def warn(text: str) -> None:
    tell(f"warning: {text}")


class Inert(io.StringIO):
    """Standard output, for raw data that is going to a terminal."""

    def write(self, text: str) -> int:
        return sys.stdout.write(printable(text, keep_newlines=True))
