"""Yukon solitaire's options, and all that follows from them without a state."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from referee.games.built_in import BuiltInRules
from referee.games.cards import DECK
from referee.games.options import FLAG, POSITIVE, Option, one_of
from referee.games.solitaire.building import OPENERS
from referee.games.solitaire.moves import RESIGN, Move, parse_move
from referee.games.solitaire.view import View


@dataclass(frozen=True)
class SolitaireOptions(BuiltInRules[Move, View]):
    name = "yukon-solitaire"
    title = "Yukon solitaire"
    package = "solitaire"
    player_counts = range(1, 2)
    default_players = 1
    solved_score = len(DECK)
    options: ClassVar[Mapping[str, Option]] = {
        "empty_column": one_of(*OPENERS),
        "stall_limit": POSITIVE,
        "pysol_deals": FLAG,
    }

    empty_column: str = "ordered"
    stall_limit: int = 100
    pysol_deals: bool = False

    def plain_view(self, view: View) -> Mapping[str, object]:
        fields = view._asdict()
        del fields["log"]
        return fields | {"history": view.history}

    def stand_in(self, legal: Sequence[Move]) -> Move:
        return RESIGN

    def parse_move(self, text: str) -> Move:
        return parse_move(text)
