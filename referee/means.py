"""Keeps the mean of independent results, with its standard error and interval."""

from __future__ import annotations

import math
from collections.abc import Iterable

_FIRST_POINTS = (
    *(12.7062047, 4.3026527, 3.1824463, 2.7764451, 2.5705818, 2.4469119),
    *(2.3646243, 2.3060041, 2.2621572, 2.2281389, 2.2009852, 2.1788128),
)
_SERIES = 1.9599640, 2.3722712, 2.8224986, 2.5558497, 1.5895341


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
        return student(max(self.count - 1, 1)) * self.error


def student(freedom: int) -> float:
    """Return the 97.5% point of Student's t to six digits, without the slow import of scipy.

    Beyond the table it uses Fisher's series (Abramowitz and Stegun, 26.7.5).
    """
    if freedom <= len(_FIRST_POINTS):
        return _FIRST_POINTS[freedom - 1]
    return sum(term / freedom**power for power, term in enumerate(_SERIES))
