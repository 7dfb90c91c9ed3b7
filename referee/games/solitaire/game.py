"""Yukon solitaire's options, and how a game of it begins."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import ClassVar

from referee.games.base import Game
from referee.games.cards import DECK
from referee.games.deal import Deal
from referee.games.options import FLAG, POSITIVE, Option, one_of
from referee.games.solitaire.building import FOUNDATION, HEIGHT, OPENERS
from referee.games.solitaire.layouts import Layout, lay_out, open_layout, pysol_layout
from referee.games.solitaire.moves import RESIGN, Move, parse_move
from referee.games.solitaire.state import SolitaireState
from referee.games.solitaire.view import View


@dataclass(frozen=True)
class Solitaire(Game[Move, View]):
    name = "yukon-solitaire"
    title = "Yukon solitaire"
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

    def stand_in(self, legal: Sequence[Move]) -> Move:
        return RESIGN

    def start(self, deal: Deal) -> SolitaireState:
        layout = pysol_layout(deal.number) if self.pysol_deals else lay_out(deal.shuffled(DECK, 0))
        return SolitaireState(self, layout)

    def sample(self, view: View, rng: random.Random) -> SolitaireState:
        face_up = tuple(map(bytes, view.columns))
        unseen = [
            card
            for card in bytes(DECK).translate(None, b"".join(face_up))
            if HEIGHT[card] > view.foundations[FOUNDATION[card]]
        ]
        rng.shuffle(unseen)
        spans = pairwise(accumulate(view.face_down, initial=0))
        face_down = tuple([bytes(unseen[start:end]) for start, end in spans])
        return SolitaireState(self, Layout(face_down, face_up), view.stall, view.log)

    def parse_move(self, text: str) -> Move:
        return parse_move(text)

    def largest_turn(self) -> SolitaireState:
        return SolitaireState(self, open_layout(self.empty_column))
