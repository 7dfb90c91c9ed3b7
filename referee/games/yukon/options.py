"""Yukon's options, and all that follows from them without a state."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from referee.games.base import IllegalMove
from referee.games.built_in import BuiltInRules
from referee.games.cards import Card
from referee.games.options import FLAG, POSITIVE, Option
from referee.games.scoring import length_conflicts
from referee.games.yukon.view import View


@dataclass(frozen=True)
class YukonOptions(BuiltInRules[Card, View]):
    name = "yukon"
    title = "Yukon"
    package = "yukon"
    player_counts = range(3, 6)
    default_players = 4
    options: ClassVar[Mapping[str, Option]] = {
        "partnerships": FLAG,
        "target": POSITIVE,
        "hands": POSITIVE,
    }

    partnerships: bool
    target: int | None = None
    hands: int | None = None

    @classmethod
    def conflicts(cls, players: int, given: Mapping[str, Any]) -> dict[str, str]:
        problems = length_conflicts(given)
        if given.get("partnerships") and players != 4:
            problems["partnerships"] = f"partners need 4 players, not {players}; leave it out"
        return problems

    @classmethod
    def defaults(cls, players: int, given: Mapping[str, Any]) -> dict[str, Any]:
        partnerships = given.get("partnerships", players == 4)
        target = 250 if partnerships else 150
        return {"partnerships": partnerships, "target": None if "hands" in given else target}

    @property
    def sides(self) -> tuple[int, ...]:
        return (0, 1, 0, 1) if self.partnerships else super().sides

    def parse_move(self, text: str) -> Card:
        try:
            card = Card(text)
        except ValueError:
            raise IllegalMove(f'"{text}" is not a card; a move looks like 3H or TD') from None
        if not card.suit:
            raise IllegalMove("Yukon is played without jokers")
        return card
