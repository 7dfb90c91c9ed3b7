"""A turn as the text of the line protocol, which is derived from the view's plain data."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple, get_type_hints

from referee.games.base import AnyRules
from referee.games.cards import Card
from referee.games.events import Event
from referee.games.memo import Memo

_OWN_KEYS = frozenset(
    {"ended", "event", "game", "game_id", "game_time_left", "go", "legal", "players", "rules"}
    | {"seat", "seed", "sides", "time_left"}
)
_WORDS = frozenset({Card, int, float, bool, type(None)})
_PLAYS_KEPT = 8192
_SEQUENCES = (list, tuple)
_SPELLINGS = {"True": "true", "False": "false", "None": "-"}


class TurnParts(NamedTuple):
    rules: AnyRules
    seed: int
    game_id: bytes
    seat: int
    time_left: float
    game_time_left: float
    view: Any
    legal: Sequence[object]


def turn_lines(turn: TurnParts, events: Sequence[Event]) -> str:
    rules, seed, game_id, seat, time_left, game_time_left, view, legal = turn
    writers = _writers_for[type(view)]
    parts = [
        _rules_lines(rules),
        f"game_id {game_id.hex()}\nseat {seat}\nseed {seed}\ntime_left {_seconds(time_left)}\n",
        f"game_time_left {_seconds(game_time_left)}\n" if game_time_left < math.inf else "",
        *map(_event_line, events),
    ]
    parts += [
        writers[key](value)
        for key, value in rules.plain_view(view).items()
        if key != "seat" or value != seat
    ]
    parts += [f"legal {move!s}\n" for move in legal]
    return "".join(parts) + "go\n"


def ended_line(game_ids: Sequence[bytes]) -> str:
    return f"ended {' '.join(map(bytes.hex, game_ids))}\n" if game_ids else ""


@cache
def _rules_lines(rules: AnyRules) -> str:
    facts = {"game": rules.name, "players": rules.players, "sides": rules.sides}
    facts["rules"] = rules.settings
    return "".join(map(_text, facts, facts.values()))


def _event_line(event: Event) -> str:
    details = (event.seat, event.move) if event.kind == "move" else event.scores
    return _line("event", (event.kind, *details)) + "\n"


@lru_cache(maxsize=16)
def _seconds(seconds: float) -> str:
    """Return seconds as text without an exponent, which a shell could not read."""
    text = f"{seconds:.6f}".rstrip("0")
    return f"{text}0" if text.endswith(".") else text


def _writer(kind_of_view: type, field: str) -> Callable[[Any], str]:
    """Return a function that does what `_text` does, but quicker if the view declares types."""
    key = f"view.{field}" if field in _OWN_KEYS else field
    hints = get_type_hints(kind_of_view)
    if (declared := hints.get(field)) is int:
        return Memo(partial(_text, key)).__getitem__
    if declared in (tuple[Card, ...], tuple[int, ...]):
        spelled = Memo[int, str](" {}".format).__getitem__
        return lambda items: f"{key}{''.join(map(spelled, items))}\n" if items else ""
    if hints and field == "history":
        written = Memo[Any, str](lambda play: _text(key, [play]), _PLAYS_KEPT).__getitem__
        return lambda plays: "".join(map(written, plays))
    return partial(_text, key)


_writers_for = Memo[type, Mapping[str, Callable[[Any], str]]](
    lambda kind_of_view: Memo(partial(_writer, kind_of_view))
)


def _text(key: str, value: object) -> str:
    return "\n".join([*_lines(key, value), ""])


def _lines(key: str, value: object) -> list[str]:
    """Return the lines for a value. An empty one has none, lest it be read as a list of one."""
    if type(value) is int:
        return [f"{_as_one_word(key)} {value}"]
    if isinstance(value, _SEQUENCES):
        return _lines_of_a_list(key, value) if value else []
    if isinstance(value, Mapping):
        return [line for name, part in value.items() for line in _lines(f"{key}.{name}", part)]
    if isinstance(value, str):
        # With its own spaces, since it may be a drawing.
        return [f"{_as_one_word(key)} {line}".rstrip() for line in value.splitlines()]
    return [] if value is None else [_line(key, [value])]


def _lines_of_a_list(key: str, items: Sequence[Any]) -> list[str]:
    types = set(map(type, items))
    if types <= _WORDS:
        return [_line(key, items)]
    if any(map(_is_deep, items)):
        return _lines(key, dict(enumerate(items)))
    return [_line(key, row if isinstance(row, _SEQUENCES) else [row]) for row in items]


def _is_deep(row: object) -> bool:
    """Return whether an item of a list is nested too deeply for one line."""
    if isinstance(row, _SEQUENCES):
        return any(isinstance(cell, list | tuple | Mapping) for cell in row)
    return isinstance(row, Mapping)


def _line(key: str, values: Sequence[object]) -> str:
    return " ".join([_as_one_word(key), *map(_words, values)])


@lru_cache(maxsize=1024)
def _as_one_word(key: str) -> str:
    return "_".join(key.split())


def _words(value: object) -> str:
    if isinstance(value, str):
        return r"\n".join(value.splitlines()) or "-"
    text = str(value)
    return _SPELLINGS.get(text, text)
