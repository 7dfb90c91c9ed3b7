"""One game of Yukon, played card by card."""

from __future__ import annotations

from bisect import insort
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

from referee.games.base import Hand, IllegalMove, State
from referee.games.cards import DECK, SUIT_NAMES, Card
from referee.games.deal import Deal
from referee.games.scoring import game_is_over
from referee.games.yukon.tricks import (
    DECKS,
    FOLLOWERS,
    HAND_SIZE,
    JACKS,
    POINTS,
    playable,
    winning_card,
)
from referee.games.yukon.view import View

if TYPE_CHECKING:
    from referee.games.yukon.game import Yukon

_TEXT = {card: str(card) for card in DECK}.__getitem__


class _Record(NamedTuple):
    """A hand in the form that is cheap to keep. Its text is made only for those who ask."""

    dealer: int
    deck: Sequence[Card]
    points: tuple[int, ...]
    played: Sequence[Card]
    played_by: Sequence[int]

    def as_text(self) -> Hand:
        held, stock = _deal_out(self.deck, self.dealer, len(self.points))
        return Hand(
            self.dealer,
            tuple([" ".join(map(_TEXT, hand)) for hand in held]),
            " ".join(map(_TEXT, stock)),
            self.points,
            tuple(self.played_by),
            tuple(map(_TEXT, self.played)),
        )


def _deal_out(
    deck: Sequence[Card], dealer: int, players: int
) -> tuple[list[list[Card]], list[Card]]:
    """Each seat's cards, dealt singly from the seat after the dealer, and the stock."""
    dealt = HAND_SIZE * players
    held = [
        sorted(deck[(seat - dealer - 1) % players : dealt : players]) for seat in range(players)
    ]
    return held, list(deck[dealt:])


class YukonState(State[Card, View]):
    __slots__ = (
        "_deal",
        "_deck",
        "_ended",
        "_game",
        "dealer",
        "hand_number",
        "held",
        "leader",
        "legal",
        "over",
        "played",
        "played_by",
        "points",
        "scores",
        "seat",
        "stock",
        "trick",
    )

    legal: tuple[Card, ...]
    held: list[list[Card]]
    """Each seat's cards, sorted."""
    stock: list[Card]
    """The next card first. It is replaced and never changed, so copies share it."""
    trick: tuple[Card, ...]
    played: list[Card]

    def __init__(self, game: Yukon, deal: Deal, dealer: int, deck: Sequence[Card]) -> None:
        """Start with a hand dealt from `deck`. Later hands are shuffled by `deal`."""
        self._game = game
        self._deal = deal
        self._ended: tuple[_Record, ...] = ()
        self.over = False
        self.scores = (0,) * game.players
        self.hand_number = 1
        self._start_hand(dealer, deck)

    @classmethod
    def behind(
        cls, view: View, game: Yukon, deal: Deal, held: list[list[Card]], stock: list[Card]
    ) -> Self:
        """The state in which the seat to move sees `view`, given where the cards are."""
        state = cls.__new__(cls)
        state._game, state._deal, state._deck, state._ended = game, deal, (), ()
        state.held, state.stock, state.over = held, stock, False
        state.seat, state.leader, state.dealer = view.seat, view.leader, view.dealer
        state.hand_number, state.points, state.scores = view.hand_number, view.points, view.scores
        state.played, state.played_by = list(view.played), bytearray(view.played_by)
        state.trick = view.trick
        state.legal = playable(view.hand, view.trick[0]) if view.trick else view.hand
        return state

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin._game, twin._deal, twin._deck = self._game, self._deal, self._deck
        twin._ended, twin.hand_number, twin.over = self._ended, self.hand_number, self.over
        twin.seat, twin.leader, twin.dealer = self.seat, self.leader, self.dealer
        twin.trick, twin.stock, twin.legal = self.trick, self.stock, self.legal
        twin.points, twin.scores = self.points, self.scores
        twin.held = list(map(list.copy, self.held))
        twin.played, twin.played_by = self.played.copy(), self.played_by.copy()
        return twin

    def play(self, move: Card | str) -> None:
        # A card equals its number, so `in` alone would let a bare number through.
        if type(move) is not Card or move not in self.legal:
            move = self._checked(move)
        seat, held = self.seat, self.held
        held[seat].remove(move)
        self.played.append(move)
        self.played_by.append(seat)
        trick = self.trick = (*self.trick, move)
        if len(trick) < len(held):
            seat = self.seat = (seat + 1) % len(held)
            self.legal = playable(held[seat], trick[0])
        else:
            self._end_trick()

    def readings(self, typed: str) -> tuple[Card, ...]:
        return (self._checked(typed),)

    def view_of(self, seat: int) -> View:
        return View(
            seat,
            tuple(self.held[seat]),
            self.trick,
            self.leader,
            self.dealer,
            self.hand_number,
            len(self.stock),
            self.points,
            self.scores,
            tuple(self.played),
            tuple(self.played_by),
        )

    def hands(self) -> tuple[Hand, ...]:
        records = self._ended if self.over else (*self._ended, self._record())
        return tuple([record.as_text() for record in records])

    def _checked(self, move: object) -> Card:
        """The legal card that `move` is or names. Otherwise raises the rule that it breaks."""
        if self.over:
            raise IllegalMove("the game is over")
        card = self._game.parse_move(move) if isinstance(move, str) else move
        if not isinstance(card, Card):
            raise IllegalMove(f"a move is a card or its text, not {move!r}")
        if card in self.legal:
            return card
        if card not in self.held[self.seat]:
            raise IllegalMove(f"you do not hold {card}")
        led = self.trick[0]
        suit = SUIT_NAMES[led.suit]
        if self.legal[0] not in FOLLOWERS[led]:
            raise IllegalMove(f"you have no {suit} to follow with and must play a jack")
        aside = (
            f"; {card} is a trump, not a {suit}" if card in JACKS and card.suit == led.suit else ""
        )
        raise IllegalMove(f"you hold a {suit} and must follow suit{aside}")

    def _start_hand(self, dealer: int, deck: Sequence[Card]) -> None:
        players = self._game.players
        self.dealer = dealer
        self._deck = deck
        self.held, self.stock = _deal_out(deck, dealer, players)
        self.seat = self.leader = (dealer + 1) % players
        self.legal = tuple(self.held[self.seat])
        self.trick = ()
        self.played = []
        self.played_by = bytearray()
        self.points = (0,) * players

    def _end_trick(self) -> None:
        trick, held, stock = self.trick, self.held, self.stock
        players = len(held)
        winner = (self.leader + trick.index(winning_card(trick))) % players
        points = list(self.points)
        for card in trick:
            points[winner] += POINTS[card]
        self.points = tuple(points)
        if stock:
            for turn in range(players):
                insort(held[(winner + turn) % players], stock[turn])
            self.stock = stock[players:]
        self.seat = self.leader = winner
        self.trick = ()
        self.legal = tuple(held[winner])
        if not self.legal:
            self._end_hand()

    def _end_hand(self) -> None:
        game, sides = self._game, self._game.sides
        # Sides are numbered like their first seats, so the totals open the scores.
        totals = list(self.scores[: max(sides) + 1])
        for seat, side in enumerate(sides):
            totals[side] += self.points[seat]
        self.scores = tuple([totals[side] for side in sides])
        self._ended += (self._record(),)
        self.over = game_is_over(totals, self.hand_number, game.hands, game.target)
        if not self.over:
            deck = self._deal.shuffled(DECKS[game.players], self.hand_number)
            self.hand_number += 1
            self._start_hand((self.dealer + 1) % game.players, deck)

    def _record(self) -> _Record:
        return _Record(self.dealer, self._deck, self.points, self.played, self.played_by)
