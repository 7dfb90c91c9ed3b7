"""Results go to standard output; progress, warnings and errors to standard error."""

from __future__ import annotations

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
    print("\n".join(map(printable, text.split("\n"))), file=sys.stderr, flush=True)


def warn(text: str) -> None:
    tell(f"warning: {text}")
