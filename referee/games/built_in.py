"""What the rules of the built-in games share: their options are the fields of a dataclass."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Self, cast

from referee.games.base import GameKind, MoveT, Rules, ViewT
from referee.games.options import Option, RulesError, check_options, count_problem


@dataclass(frozen=True)
class BuiltInRules(Rules[MoveT, ViewT]):
    """The rules of a built-in game. The class itself serves as the game's `GameKind`."""

    player_counts: ClassVar[range]
    default_players: ClassVar[int]
    options: ClassVar[Mapping[str, Option]]

    has_cards = True
    has_features = True
    has_whole_scores = True
    has_manual_page = True
    explains_refusals = True
    is_known_repeatable = True
    skilled_bots = ("greedy", "search", "expert")
    notable_lead = 3

    players: int

    @classmethod
    def create(cls, players: int | None = None, options: Mapping[str, object] = {}) -> Self:
        players = cls.default_players if players is None else players
        given, problems = check_options(cls.options, options)
        wrong_count = count_problem(cls.title, cls.player_counts, players)
        if problems := problems | (wrong_count or cls.conflicts(players, given)):
            raise RulesError(problems)
        return cls(players, **(cls.defaults(players, given) | given))

    @classmethod
    def conflicts(cls, players: int, given: Mapping[str, Any]) -> dict[str, str]:
        return {}

    @classmethod
    def defaults(cls, players: int, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return the defaults that depend on the player count or on other options."""
        return {}

    @property
    def kind(self) -> GameKind:
        return cast(GameKind, type(self))

    @property
    def settings(self) -> dict[str, Any]:
        values = dataclasses.asdict(self)
        return {key: values[key] for key in self.options if values[key] is not None}

    def plain_view(self, view: Any) -> Mapping[str, object]:
        return dict(zip(view._fields, view, strict=True))
