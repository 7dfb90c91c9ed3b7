"""How a state of Zheng Fen comes about: dealt, sampled from a view, or made up."""

from __future__ import annotations

import random
from dataclasses import dataclass
from operator import itemgetter

from referee.games.deal import Deal
from referee.games.zheng_fen import bits
from referee.games.zheng_fen.bits import CardSet
from referee.games.zheng_fen.options import ZhengFenOptions
from referee.games.zheng_fen.state import OPENING_CARD, ZhengFenState, deal_cards
from referee.games.zheng_fen.view import View


@dataclass(frozen=True)
class ZhengFen(ZhengFenOptions):
    def start(self, deal: Deal) -> ZhengFenState:
        dealer = deal.first_dealer(self.players)
        return ZhengFenState(self, deal, dealer, deal_cards(deal, 1, self.players, dealer))

    def sample(self, view: View, rng: random.Random, seat: int = 0) -> ZhengFenState:
        held, unseen = _known_cards(view)
        draw = rng.random
        deck = sorted(unseen, key=lambda _: draw())  # Twice as quick as rng.shuffle.
        for holder, size in enumerate(view.cards_left):
            _fill(held, holder, size, deck)
        return ZhengFenState.from_view(self, Deal(rng.randbytes(16)), view, held)

    def largest_turn(self) -> ZhengFenState:
        """Return a state whose leader has both jokers and the lowest cards, in quartets."""
        deal = Deal(b"largest turn")
        held = [bits.JOKERS] + [0] * (self.players - 1)
        deck = list(bits.split(bits.NATURALS))
        for seat, usual in enumerate(deal_cards(deal, 1, self.players, dealer=0)):
            _fill(held, seat, usual.bit_count(), deck)
        return ZhengFenState(self, deal, 0, held)


def _known_cards(view: View) -> tuple[list[CardSet], tuple[CardSet, ...]]:
    """Return the cards that each seat is known to hold, and singly those that could be anywhere."""
    held = [0] * len(view.cards_left)
    held[view.seat] = bits.card_set(view.hand)
    # No card is in two moves, so adding the moves up joins their cards.
    unseen = bits.ALL & ~sum(map(itemgetter(1), view.history), held[view.seat])
    if view.hand_number == 1 and unseen & OPENING_CARD and view.history:
        held[view.history[0][0]] = OPENING_CARD
        unseen ^= OPENING_CARD
    return held, bits.split(unseen)


def _fill(held: list[CardSet], seat: int, size: int, deck: list[CardSet]) -> None:
    """Move cards from the top of the deck until the seat holds `size`."""
    missing = size - held[seat].bit_count()
    held[seat] |= sum(deck[:missing])
    del deck[:missing]
