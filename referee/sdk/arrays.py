"""Turns as arrays. numpy is loaded only when that is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from referee.games.registry import features_of

if TYPE_CHECKING:
    from referee.games.features import Features, Position

Observation = dict[str, Any]


class Seen(NamedTuple):
    """A `Position` that is neither a turn nor a state."""

    rules: Any
    view: Any
    legal: Sequence[Any]


def features(*turns: Position, grouped: bool = False) -> Features:
    """Numbers for the view of each turn and for each of its legal moves, from the view alone.

    Many turns of one game at once are far quicker than one at a time. With `grouped`, Zheng Fen's
    moves that differ only in suits get one row between them.
    """
    if len({turn.rules.name for turn in turns}) != 1:
        raise ValueError("features takes one or more turns, all of the same game")
    return features_of(turns[0].rules).describe(turns, grouped)


def actions(turn: Position) -> dict[int, Any]:
    """The move that each open action of the environments stands for."""
    legal = turn.legal
    return {action: legal[at] for action, at in features_of(turn.rules).actions(turn).items()}


def observation(turn: Position) -> Observation:
    """The features as the environments lay them out: a row of `moves` for each action."""
    moves = actions(turn)
    described = features(Seen(turn.rules, turn.view, tuple(moves.values())))
    return described.by_action(list(moves), features_of(turn.rules).ACTIONS)
