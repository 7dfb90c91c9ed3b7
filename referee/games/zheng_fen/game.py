"""Zheng Fen's options, and the ways in which a state comes about."""

from __future__ import annotations

import random
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from typing import Any, ClassVar, Literal

from referee.games.base import Game, IllegalMove
from referee.games.deal import Deal
from referee.games.options import FLAG, POSITIVE, Option, one_of
from referee.games.scoring import length_conflicts
from referee.games.zheng_fen import bits, notation, refusals
from referee.games.zheng_fen.bits import CardSet
from referee.games.zheng_fen.combinations import Combinations
from referee.games.zheng_fen.moves import Move
from referee.games.zheng_fen.state import OPENING_CARD, ZhengFenState, deal_cards
from referee.games.zheng_fen.view import View


@dataclass(frozen=True)
class ZhengFen(Game[Move, View]):
    """A climbing game in which fives, tens and kings count."""

    name: ClassVar[str] = "zheng-fen"
    title: ClassVar[str] = "Zheng Fen"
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

    def start(self, deal: Deal) -> ZhengFenState:
        dealer = deal.first_dealer(self.players)
        return ZhengFenState(self, deal, dealer, deal_cards(deal, 1, self.players, dealer))

    def sample(self, view: View, rng: random.Random) -> ZhengFenState:
        held, unseen = _known_cards(view)
        draw = rng.random
        deck = sorted(unseen, key=lambda _: draw())  # Twice as quick as rng.shuffle.
        for seat, size in enumerate(view.cards_left):
            _fill(held, seat, size, deck)
        return ZhengFenState.resume(self, Deal(rng.randbytes(16)), view, held)

    def parse_move(self, text: str) -> Move:
        move = notation.read_move(text)
        if reason := refusals.why_no_combination(move, self.combinations):
            raise IllegalMove(reason)
        return move

    def largest_turn(self) -> ZhengFenState:
        """The leader holds both jokers and the lowest cards, which come in adjoining quartets."""
        deal = Deal(b"largest turn")
        held = [bits.JOKERS] + [0] * (self.players - 1)
        deck = list(bits.split(bits.NATURALS))
        for seat, usual in enumerate(deal_cards(deal, 1, self.players, dealer=0)):
            _fill(held, seat, usual.bit_count(), deck)
        return ZhengFenState(self, deal, 0, held)


def _known_cards(view: View) -> tuple[list[CardSet], tuple[CardSet, ...]]:
    """The cards that each seat is known to hold, and one by one those that could be anywhere."""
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
