"""A bot's arguments as coordinates from 0 to 1, among which a search can move."""

from __future__ import annotations

import contextlib
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from referee.errors import InputError

Value = float | int | str
_LEAST_SPREAD = 0.12
"""The least spread of a coordinate. Closer candidates could not be told apart through luck."""
_WHOLE = re.compile(r"[+-]?[0-9]{1,15}")
_HOW = "Write NAME=0.5..2.0 for a number, NAME=1..9 for a whole one, or NAME=a,b,c for a choice."


@dataclass(frozen=True)
class Number:
    name: str
    low: float
    high: float
    whole: bool

    @property
    def spreads(self) -> list[float]:
        """The least that candidates must differ by, for each of the parameter's coordinates."""
        return [max(_LEAST_SPREAD, min(0.25, self.whole * 0.6 / (self.high - self.low + 1)))]

    def value(self, coordinates: Sequence[float]) -> float | int:
        (share,), width = coordinates, self.high - self.low
        if self.whole:
            return int(min(self.low + math.floor(share * (width + 1)), self.high))
        rounded = round(self.low + share * width, 2 - math.floor(math.log10(width / 2)))
        return min(max(rounded, self.low), self.high) + 0.0

    def height(self, value: Value) -> float:
        return (float(value) - self.low) / (self.high - self.low)

    @property
    def labels(self) -> list[str]:
        return [f"{self.low:g}", f"{self.high:g}"]


@dataclass(frozen=True)
class Choice:
    """A parameter with unordered options. Each has a coordinate, and the highest is chosen."""

    name: str
    labels: list[str]

    @property
    def spreads(self) -> list[float]:
        return [0.25] * len(self.labels)

    def value(self, coordinates: Sequence[float]) -> str:
        return self.labels[coordinates.index(max(coordinates))]

    def height(self, value: Value) -> float:
        return self.labels.index(str(value)) / (len(self.labels) - 1)


Parameter = Number | Choice


def read_parameters(texts: Sequence[str]) -> list[Parameter]:
    parameters = list(map(_read, texts))
    names = [each.name for each in parameters]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f'--param: "{twice}" is given twice')
    return parameters


def values_at(parameters: Sequence[Parameter], point: Sequence[float]) -> dict[str, Value]:
    values, coordinates = dict[str, Value](), iter(point)
    for each in parameters:
        values[each.name] = each.value([float(next(coordinates)) for _ in each.spreads])
    return values


def arguments(values: Mapping[str, Value]) -> tuple[str, ...]:
    return tuple(word for name, value in values.items() for word in (f"--{name}", _text(value)))


def _text(value: Value) -> str:
    """Return a value as an argument, without an exponent: "-1e-05" would be taken for an option."""
    return (
        f"{value:.15f}".rstrip("0").removesuffix(".")
        if "e" in str(value) and isinstance(value, float)
        else str(value)
    )


def _read(text: str) -> Parameter:
    name, _, values = (part.strip() for part in text.partition("="))
    name, (low, dots, high) = name.lstrip("-"), values.partition("..")
    options = list(dict.fromkeys(filter(None, map(str.strip, values.split(",")))))
    if re.fullmatch(r"\w[\w.-]*", name) and not dots and len(options) > 1:
        return Choice(name, options)
    with contextlib.suppress(ValueError):
        if re.fullmatch(r"\w[\w.-]*", name) and not high.startswith("."):
            if not 0 < float(high) - float(low) < math.inf:
                raise InputError(f'--param "{text}": the first number must be less than the second')
            whole = all(_WHOLE.fullmatch(end.strip()) for end in (low, high))
            return Number(name, float(low), float(high), whole)
    raise InputError(f'--param "{text}" cannot be read. {_HOW}')
