"""A turn as the text of the line protocol, which is derived from the view's plain data."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from referee.games.base import AnyRules
from referee.games.cards import Card, cards_text
from referee.games.events import Event
from referee.games.memo import Memo

_OWN_KEYS = frozenset(
    {"ended", "event", "game", "game_id", "game_time_left", "go", "legal", "players", "rules"}
    | {"seat", "seed", "sides", "time_left"}
)
_WORDS = frozenset({Card, int, float, bool, type(None)})
_CARDS, _INTEGERS = {Card}, {int}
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
    heading = f"game_id {game_id.hex()}\nseat {seat}\nseed {seed}\ntime_left {_seconds(time_left)}"
    lines = [_rules_lines(rules), heading]
    if game_time_left < math.inf:
        lines.append(f"game_time_left {_seconds(game_time_left)}")
    lines += map(_event_line, events)
    for key, value in rules.plain_view(view).items():
        if key == "seat" and value == seat:
            continue
        # The first three branches are only short cuts, for what most views are made of.
        key = _view_keys[key]
        if type(value) is int:
            lines.append(f"{key} {value}")
        elif type(value) is tuple and (kinds := {*map(type, value)}) == _CARDS:
            lines.append(f"{key} {cards_text(value)}")
        elif type(value) is tuple and kinds == _INTEGERS:
            lines.append(f"{key}{' %d' * len(value) % value}")
        else:
            lines += _lines(key, value)
    lines += [f"legal {move!s}" for move in legal]
    lines.append("go\n")
    return "\n".join(lines)


def ended_line(game_ids: Sequence[bytes]) -> str:
    return f"ended {' '.join(map(bytes.hex, game_ids))}\n" if game_ids else ""


@functools.cache
def _rules_lines(rules: AnyRules) -> str:
    facts = {"game": rules.name, "players": rules.players, "sides": rules.sides}
    facts["rules"] = rules.settings
    return "\n".join(line for key, value in facts.items() for line in _lines(key, value))


def _event_line(event: Event) -> str:
    details = (event.seat, event.move) if event.kind == "move" else event.scores
    return _line("event", (event.kind, *details))


@functools.lru_cache(maxsize=16)
def _seconds(seconds: float) -> str:
    """Never with an exponent, which a shell could not read."""
    text = f"{seconds:.6f}".rstrip("0")
    return f"{text}0" if text.endswith(".") else text


def _lines(key: str, value: object) -> list[str]:
    """What is empty has no line. So a key never means both an empty list and a list of one."""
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
    if types == {tuple} and all(map(_is_plain, {type(cell) for row in items for cell in row})):
        key = _as_one_word(key)  # This is only a short cut, for a history of moves.
        return [f"{key}{' %s' * len(row) % row}" for row in items]
    if any(map(_is_deep, items)):
        return _lines(key, dict(enumerate(items)))
    return [_line(key, row if isinstance(row, _SEQUENCES) else [row]) for row in items]


def _is_plain(kind: type) -> bool:
    """Whether its `str()` is right as it is, as that of a number, a card or a built-in move is."""
    return issubclass(kind, int) and kind is not bool


def _is_deep(row: object) -> bool:
    """Whether one line is too flat for this item of a list."""
    if isinstance(row, _SEQUENCES):
        return any(isinstance(cell, list | tuple | Mapping) for cell in row)
    return isinstance(row, Mapping)


def _line(key: str, values: Sequence[object]) -> str:
    return " ".join([_as_one_word(key), *map(_words, values)])


@functools.lru_cache(maxsize=1024)
def _as_one_word(key: str) -> str:
    return "_".join(key.split())


_view_keys = Memo[str, str](lambda key: f"view.{key}" if key in _OWN_KEYS else _as_one_word(key))


def _words(value: object) -> str:
    if isinstance(value, str):
        return r"\n".join(value.splitlines()) or "-"
    text = str(value)
    return _SPELLINGS.get(text, text)
