"""A turn as the text of the line protocol, which is derived from the view's plain data."""

from __future__ import annotations

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from referee.games.base import AnyRules
from referee.games.cards import Card, cards_text
from referee.games.events import Event

_OWN_KEYS = frozenset(
    {"ended", "event", "game", "game_id", "game_time_left", "go", "legal", "players", "rules"}
    | {"seat", "seed", "sides", "time_left"}
)
_WORDS = frozenset({Card, int, float, bool, type(None)})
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
    lines = [
        _rules_lines(turn.rules),
        f"game_id {turn.game_id.hex()}",
        f"seat {turn.seat}",
        f"seed {turn.seed}",
        f"time_left {_seconds(turn.time_left)}",
    ]
    if turn.game_time_left < math.inf:
        lines.append(f"game_time_left {_seconds(turn.game_time_left)}")
    lines += map(_event_line, events)
    for key, value in turn.rules.plain_view(turn.view).items():
        if (key, value) != ("seat", turn.seat):
            lines += _lines(f"view.{key}" if key in _OWN_KEYS else key, value)
    lines += [f"legal {move!s}" for move in turn.legal]
    return "\n".join(lines) + "\ngo\n"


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
    if types == {Card}:  # This and the next are only short cuts.
        return [f"{_as_one_word(key)} {cards_text(items)}"]
    if types == {int}:
        return [f"{_as_one_word(key)} {' '.join(map(str, items))}"]
    if types <= _WORDS:
        return [_line(key, items)]
    if any(map(_is_deep, items)):
        return _lines(key, dict(enumerate(items)))
    return [_line(key, row if isinstance(row, _SEQUENCES) else [row]) for row in items]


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


def _words(value: object) -> str:
    if isinstance(value, str):
        return r"\n".join(value.splitlines()) or "-"
    text = str(value)
    return _SPELLINGS.get(text, text)
