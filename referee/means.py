"""The mean of independent results, and how sure it is."""

from __future__ import annotations

import math
from collections.abc import Iterable

_UPPER_QUANTILE = 0.975


class Mean:
    def __init__(self, values: Iterable[float] = ()) -> None:
        self.count = 0
        self.value = 0.0
        self.squares = 0.0
        """The sum of squared distances from the mean."""
        self.add(*values)

    def add(self, *values: float) -> None:
        for value in values:
            self.count += 1
            distance = value - self.value
            self.value += distance / self.count
            self.squares += distance * (value - self.value)

    @property
    def error(self) -> float:
        """The standard error. It is infinite until there are two values."""
        if self.count < 2:
            return math.inf
        return math.sqrt(self.squares / (self.count - 1) / self.count)

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        from scipy.special import stdtrit  # Not at the top, where every bot would pay for it.

        return float(stdtrit(max(self.count - 1, 1), _UPPER_QUANTILE)) * self.error
