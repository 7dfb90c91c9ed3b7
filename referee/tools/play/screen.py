"""What the person reads and types."""

from __future__ import annotations

import contextlib
import io
import re
import sys

from rich.console import Console
from rich.text import Text

from referee.report.text import printable

_SYMBOLS = dict(zip("CDHS", "♣♦♥♠", strict=True))
_CARD = re.compile(r"\b[2-9TJQKA][CDHS]\b")
_RED_CARD = re.compile(r"\w+[♦♥]|\bRJ\b")


class Screen:
    def __init__(self, console: Console, spells_cards: bool = True) -> None:
        self._console = console
        self._has_symbols = spells_cards and console.encoding.startswith("utf")
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(errors="replace")
        if sys.stdin.isatty():
            with contextlib.suppress(ImportError):
                import readline  # noqa: F401  Importing it gives `input` editing and history.

    @property
    def width(self) -> int:
        return self._console.width

    def spell(self, text: str) -> str:
        """Return `text` with its cards as they look on a table: 10♦ for TD."""
        if not self._has_symbols:
            return text
        return _CARD.sub(lambda card: card[0][0].replace("T", "10") + _SYMBOLS[card[0][1]], text)

    def say(self, line: str = "", style: str = "") -> None:
        text = Text(printable(line), style=style)
        text.highlight_regex(_RED_CARD, "red")
        self._console.print(text, soft_wrap=True)

    def ask(self, prompt: str) -> str:
        """Return the line that the person types. Raises EOFError at the end of input."""
        typed = input(prompt)
        if not sys.stdin.isatty():
            self.say(typed)  # No terminal has echoed it.
        return typed.strip()
