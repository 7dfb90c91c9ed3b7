"""How a state of Yukon comes about: dealt, sampled from a view, or made up."""

from __future__ import annotations

import random
from dataclasses import dataclass

from referee.games.deal import Deal
from referee.games.yukon.options import YukonOptions
from referee.games.yukon.sampling import deal_unseen
from referee.games.yukon.state import YukonState
from referee.games.yukon.tricks import DECKS
from referee.games.yukon.view import View


@dataclass(frozen=True)
class Yukon(YukonOptions):
    def start(self, deal: Deal) -> YukonState:
        deck = deal.shuffled(DECKS[self.players], 0)
        return YukonState(self, deal, deal.first_dealer(self.players), deck)

    def sample(self, view: View, rng: random.Random, seat: int = 0) -> YukonState:
        return YukonState.from_view(view, self, Deal(rng.randbytes(16)), *deal_unseen(view, rng))

    def largest_turn(self) -> YukonState:
        return self.start(Deal(b"any lead is a choice of five cards"))
