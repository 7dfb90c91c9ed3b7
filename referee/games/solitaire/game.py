"""How a state of Yukon solitaire comes about: dealt, sampled from a view, or made up."""

from __future__ import annotations

import random
from dataclasses import dataclass
from itertools import accumulate, pairwise

from referee.games.cards import DECK, card_bytes
from referee.games.deal import Deal
from referee.games.solitaire.building import FOUNDATION, HEIGHT
from referee.games.solitaire.layouts import Layout, lay_out, open_layout, pysol_layout
from referee.games.solitaire.options import SolitaireOptions
from referee.games.solitaire.state import SolitaireState
from referee.games.solitaire.view import View

_NUMBERS = card_bytes(DECK)


@dataclass(frozen=True)
class Solitaire(SolitaireOptions):
    def start(self, deal: Deal) -> SolitaireState:
        layout = pysol_layout(deal.number) if self.pysol_deals else lay_out(deal.shuffled(DECK, 0))
        return SolitaireState(self, layout)

    def sample(self, view: View, rng: random.Random, seat: int = 0) -> SolitaireState:
        face_up = tuple(map(card_bytes, view.columns))
        unseen = [
            card
            for card in _NUMBERS.translate(None, b"".join(face_up))
            if HEIGHT[card] > view.foundations[FOUNDATION[card]]
        ]
        rng.shuffle(unseen)
        spans = pairwise(accumulate(view.face_down, initial=0))
        face_down = tuple([bytes(unseen[start:end]) for start, end in spans])
        return SolitaireState(self, Layout(face_down, face_up), view.stall, view.log)

    def largest_turn(self) -> SolitaireState:
        return SolitaireState(self, open_layout(self.empty_column))
