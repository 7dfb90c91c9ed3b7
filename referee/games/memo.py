"""A bounded cache for the hottest paths."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memo(dict[K, V]):
    """A function's results by argument. Unlike `lru_cache`, a hit is a bare dictionary look-up."""

    def __init__(self, function: Callable[[K], V], limit: int = 50_000) -> None:
        self._function = function
        self._limit = limit

    def __missing__(self, key: K) -> V:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._function(key)
        return value
