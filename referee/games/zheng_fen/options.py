"""Zheng Fen's options, and all that follows from them without a state."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Literal

from referee.games.base import IllegalMove
from referee.games.built_in import BuiltInRules
from referee.games.options import FLAG, POSITIVE, Option, one_of
from referee.games.scoring import length_conflicts
from referee.games.zheng_fen import notation, refusals
from referee.games.zheng_fen.combinations import Combinations
from referee.games.zheng_fen.moves import Move
from referee.games.zheng_fen.view import View


@dataclass(frozen=True)
class ZhengFenOptions(BuiltInRules[Move, View]):
    """A climbing game in which fives, tens and kings count."""

    name = "zheng-fen"
    title = "Zheng Fen"
    package = "zheng_fen"
    player_counts: ClassVar[range] = range(3, 7)
    default_players: ClassVar[int] = 4
    options: ClassVar[Mapping[str, Option]] = {
        "target": POSITIVE,
        "hands": POSITIVE,
        "twos_in_runs": FLAG,
        "wild_jokers": one_of("ordinary", "sets"),
        "last_player_gives": one_of("all", "tricks", "cards"),
    }

    target: int | None = 500
    hands: int | None = None
    twos_in_runs: bool = True
    wild_jokers: Literal["ordinary", "sets"] = "ordinary"
    last_player_gives: Literal["all", "tricks", "cards"] = "all"

    @classmethod
    def conflicts(cls, players: int, given: Mapping[str, Any]) -> dict[str, str]:
        return length_conflicts(given)

    @classmethod
    def defaults(cls, players: int, given: Mapping[str, Any]) -> dict[str, Any]:
        return {"target": None} if "hands" in given else {}

    @cached_property
    def combinations(self) -> Combinations:
        return Combinations(
            twos_in_runs=self.twos_in_runs, jokers_in_sets_only=self.wild_jokers == "sets"
        )

    def parse_move(self, text: str) -> Move:
        move = notation.read_move(text)
        if reason := refusals.why_no_combination(move, self.combinations):
            raise IllegalMove(reason)
        return move
