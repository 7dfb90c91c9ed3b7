"""Lets `move == "pass"` mean what it says, for the moves and cards that are numbers inside."""

from __future__ import annotations

from typing import Any


class EqualToItsText:
    """Goes before `int` among a class's bases. Hashing stays the number's, which is quick."""

    __slots__ = ()
    __hash__ = int.__hash__

    def __eq__(self: Any, other: object) -> Any:
        return self._is_written(other) if isinstance(other, str) else int.__eq__(self, other)

    def __ne__(self: Any, other: object) -> Any:
        return not self._is_written(other) if isinstance(other, str) else int.__ne__(self, other)

    def _is_written(self, text: str) -> bool:
        return str(self) == text
