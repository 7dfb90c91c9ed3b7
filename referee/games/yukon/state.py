"""One game of Yukon, played card by card."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from referee.games.base import Hand, IllegalMove, State
from referee.games.cards import DECK, SUIT_NAMES, Card, cards_text
from referee.games.deal import Deal
from referee.games.events import PublicHand
from referee.games.scoring import game_is_over
from referee.games.yukon.cardsets import CARDS_IN_PART, ONLY, CardSet, cards_in
from referee.games.yukon.options import YukonOptions
from referee.games.yukon.tricks import DECKS, FOLLOWERS, HAND_SIZE, JACKS, POINTS, STRENGTHS
from referee.games.yukon.view import View

_TEXT = {card: str(card) for card in DECK}.__getitem__
_SEATS_FROM = {
    players: [(*range(first, players), *range(first)) for first in range(players)]
    for players in DECKS
}
"""By player count and first seat, all the seats in order of play."""


class _Record(NamedTuple):
    """A hand in the form that is cheap to keep. Its text is made only for those who ask."""

    dealer: int
    deck: Sequence[Card]
    points: Sequence[int]
    played: Sequence[Card]
    played_by: Sequence[int]

    def as_text(self) -> Hand:
        held, stock = _deal_out(self.deck, self.dealer, len(self.points))
        return Hand(
            self.dealer,
            tuple([cards_text(cards_in(hand)) for hand in held]),
            cards_text(reversed(stock)),
            tuple(self.points),
            tuple(self.played_by),
            tuple(map(_TEXT, self.played)),
        )


def _deal_out(deck: Sequence[Card], dealer: int, players: int) -> tuple[list[CardSet], list[Card]]:
    """Return each seat's cards, dealt singly from the seat after the dealer, and the stock."""
    held, stock = [0] * players, list(deck[::-1])
    for seat in _SEATS_FROM[players][(dealer + 1) % players] * HAND_SIZE:
        held[seat] |= ONLY[stock.pop()]
    return held, stock


class YukonState(State[Card, View]):
    __slots__ = (
        "_ahead",
        "_at_stake",
        "_deal",
        "_deck",
        "_ended",
        "_followers",
        "_seat_after",
        "_seats_from",
        "_strengths",
        "_to_beat",
        "dealer",
        "hand_number",
        "held",
        "leader",
        "legal",
        "over",
        "played",
        "played_by",
        "points",
        "rules",
        "scores",
        "seat",
        "stock",
    )  # fmt: skip

    rules: YukonOptions
    legal: tuple[Card, ...]
    scores: tuple[int, ...]
    held: list[CardSet]
    stock: list[Card]
    """The cards of the stock, with the next one last."""
    played: list[Card]
    # The open trick is followed card by card, which is quicker than judging it at its end.
    _followers: CardSet
    _strengths: dict[Card, int]
    _ahead: int
    """The seat that has played the strongest card so far."""
    _to_beat: int
    """The strength of the strongest card in the trick."""
    _at_stake: int

    def __init__(self, rules: YukonOptions, deal: Deal, dealer: int, deck: Sequence[Card]) -> None:
        """Start with a hand dealt from `deck`. Later hands are shuffled by `deal`."""
        self._set_up(rules, deal)
        self.scores = (0,) * rules.players
        self.hand_number = 1
        self._start_hand(dealer, deck)

    @classmethod
    def from_view(
        cls, view: View, rules: YukonOptions, deal: Deal, held: list[CardSet], stock: list[Card]
    ) -> Self:
        """Return the state in which the seat to move sees `view`, given where the cards are."""
        state = cls.__new__(cls)
        state._set_up(rules, deal)
        state._deck, state.held, state.stock = (), held, stock
        state.dealer, state.hand_number = view.dealer, view.hand_number
        state.points, state.scores = bytearray(view.points), view.scores
        # The open trick is handed back and played again.
        closed = len(view.played) - len(view.trick)
        state.played, state.played_by = (
            list(view.played[:closed]),
            bytearray(view.played_by[:closed]),
        )
        for seat, card in zip(view.played_by[closed:], view.trick, strict=True):
            held[seat] |= ONLY[card]
        state.seat = state.leader = view.leader
        state.legal = cards_in(held[view.leader])
        for card in view.trick:
            state.play(card)
        return state

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.rules, twin._deal, twin._deck = self.rules, self._deal, self._deck
        twin._ended, twin.hand_number, twin.over = self._ended, self.hand_number, self.over
        twin._seats_from, twin._seat_after = self._seats_from, self._seat_after
        twin.seat, twin.leader, twin.dealer = self.seat, self.leader, self.dealer
        twin._followers, twin._strengths = self._followers, self._strengths
        twin._ahead, twin._to_beat, twin._at_stake = self._ahead, self._to_beat, self._at_stake
        twin.legal, twin.scores = self.legal, self.scores
        twin.held, twin.stock, twin.points = self.held.copy(), self.stock.copy(), self.points.copy()
        twin.played, twin.played_by = self.played.copy(), self.played_by.copy()
        return twin

    def play(self, move: Card | str) -> None:
        if type(move) is not Card or move not in self.legal:
            move = self._checked(move)
        seat, held = self.seat, self.held
        held[seat] ^= ONLY[move]
        self.played.append(move)
        self.played_by.append(seat)
        self._at_stake += POINTS[move]
        if seat == self.leader:
            self._followers, self._strengths = FOLLOWERS[move], STRENGTHS[move]
            self._ahead, self._to_beat = seat, self._strengths[move]
        elif self._strengths[move] > self._to_beat:
            self._ahead, self._to_beat = seat, self._strengths[move]
        seat = self.seat = self._seat_after[seat]
        if seat == self.leader:
            self._end_trick()
        else:
            # Follow suit; failing that, play a jack; failing that, play anything.
            hand = held[seat]
            bound = hand & self._followers or hand & JACKS
            self.legal = CARDS_IN_PART[bound] if bound else cards_in(hand)

    def readings(self, typed: str) -> tuple[Card, ...]:
        return (self._checked(typed),)

    def view_of(self, seat: int) -> View:
        played = tuple(self.played)
        fields = (
            seat,
            cards_in(self.held[seat]),
            played[len(played) - len(played) % len(self.held) :],
            self.leader,
            self.dealer,
            self.hand_number,
            len(self.stock),
            tuple(self.points),
            self.scores,
            played,
            tuple(self.played_by),
        )
        return tuple.__new__(View, fields)  # Skips the constructor, which is slow Python.

    def hands(self) -> tuple[Hand, ...]:
        records = self._ended if self.over else (*self._ended, self._record())
        return tuple([record.as_text() for record in records])

    def public_hands(self) -> Iterator[PublicHand]:
        for hand in self._ended:
            yield PublicHand(list(zip(hand.played_by, hand.played, strict=True)), hand.points)
        if not self.over:
            yield PublicHand(list(zip(self.played_by, self.played, strict=True)))

    def _checked(self, move: object) -> Card:
        """Return the legal card that `move` is or names, or raise IllegalMove with the reason."""
        if self.over:
            raise IllegalMove("the game is over")
        card = self.rules.parse_move(move) if isinstance(move, str) else move
        if not isinstance(card, Card):
            raise IllegalMove(f"a move is a card or its text, not {move!r}")
        if card in self.legal:
            return card
        view = self.view
        if card not in view.hand:
            raise IllegalMove(f"you do not hold {card}")
        led = view.trick[0]
        suit = SUIT_NAMES[led.suit]
        if self.legal[0].rank == "J":
            raise IllegalMove(f"you have no {suit} to follow with and must play a jack")
        if card.suit == led.suit:
            raise IllegalMove(f"you hold a {suit} and must follow suit; {card} counts as a trump")
        raise IllegalMove(f"you hold a {suit} and must follow suit")

    def _set_up(self, rules: YukonOptions, deal: Deal) -> None:
        self.rules, self._deal = rules, deal
        self._seats_from = _SEATS_FROM[rules.players]
        self._seat_after = self._seats_from[1]
        self._ended: tuple[_Record, ...] = ()
        self._followers, self._strengths = 0, {}
        self._ahead = self._to_beat = self._at_stake = 0
        self.over = False

    def _start_hand(self, dealer: int, deck: Sequence[Card]) -> None:
        players = self.rules.players
        self.dealer = dealer
        self._deck = deck
        self.held, self.stock = _deal_out(deck, dealer, players)
        self.seat = self.leader = (dealer + 1) % players
        self.legal = cards_in(self.held[self.seat])
        self.played = []
        self.played_by = bytearray()
        self.points = bytearray(players)

    def _end_trick(self) -> None:
        held, stock, winner = self.held, self.stock, self._ahead
        self.points[winner] += self._at_stake
        self._at_stake = 0
        if stock:
            for seat in self._seats_from[winner]:
                held[seat] |= ONLY[stock.pop()]
        self.seat = self.leader = winner
        self.legal = cards_in(held[winner])
        if not self.legal:
            self._end_hand()

    def _end_hand(self) -> None:
        rules, sides = self.rules, self.rules.sides
        # Sides are numbered like their first seats, so the totals open the scores.
        totals = list(self.scores[: max(sides) + 1])
        for seat, side in enumerate(sides):
            totals[side] += self.points[seat]
        self.scores = tuple([totals[side] for side in sides])
        self._ended += (self._record(),)
        self.over = game_is_over(totals, self.hand_number, rules.hands, rules.target)
        if not self.over:
            deck = self._deal.shuffled(DECKS[rules.players], self.hand_number)
            self.hand_number += 1
            self._start_hand((self.dealer + 1) % rules.players, deck)

    def _record(self) -> _Record:
        return _Record(self.dealer, self._deck, self.points, self.played, self.played_by)
