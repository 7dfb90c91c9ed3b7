"""A game in progress: tricks, the end of a hand and the next deal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from operator import add
from typing import NamedTuple, Self

from referee.games.base import Hand, IllegalMove, State
from referee.games.cards import Card, cards_text
from referee.games.deal import Deal
from referee.games.events import PublicHand
from referee.games.scoring import game_is_over
from referee.games.zheng_fen import bits, notation, refusals
from referee.games.zheng_fen.bits import ALL, CardSet, cards_in, points_in
from referee.games.zheng_fen.combinations import Combinations
from referee.games.zheng_fen.moves import PASS, Move, text_of
from referee.games.zheng_fen.options import ZhengFenOptions
from referee.games.zheng_fen.view import View

OPENING_CARD = bits.BIT[Card("3H")]
"""The card whose holder leads the first hand."""

_SINGLE_CARDS = bits.split(ALL)


class _Record(NamedTuple):
    """A hand before it is put into text, which a search would only throw away."""

    dealer: int
    dealt: tuple[CardSet, ...]
    points: tuple[int, ...]
    history: list[tuple[int, Move]]


def deal_cards(deal: Deal, hand_number: int, players: int, dealer: int) -> list[CardSet]:
    """Return each seat's cards. Only the few that are left over depend on who deals."""
    deck = deal.shuffled(_SINGLE_CARDS, hand_number - 1)
    size = len(deck) // players
    held = [sum(deck[seat * size : (seat + 1) * size]) for seat in range(players)]
    for place, card in enumerate(deck[size * players :]):
        held[(dealer + place) % players] |= card
    return held


class ZhengFenState(State[Move, View]):
    """A game of Zheng Fen in progress.

    Its fields are those of `View`, and each seat's `held` cards.
    """

    __slots__ = (
        "_deal", "_dealt", "_ended", "_next_seat", "_yet_to_pass",
        "cards_left", "dealer", "hand_number", "held", "history", "legal", "out", "over", "points",
        "rules", "scores", "seat", "to_beat", "to_beat_seat", "trick_points",
    )  # fmt: skip

    rules: ZhengFenOptions
    legal: tuple[Move, ...]
    scores: tuple[int, ...]
    held: list[CardSet]
    to_beat: Move | None
    to_beat_seat: int | None
    trick_points: int
    points: tuple[int, ...]
    out: tuple[int, ...]
    history: list[tuple[int, Move]]
    _yet_to_pass: int
    """How many passes in a row would end the trick."""

    def __init__(
        self, rules: ZhengFenOptions, deal: Deal, dealer: int, held: Sequence[CardSet]
    ) -> None:
        """Start a game whose first hand is `held`. Later hands come from `deal`."""
        self._set_up(rules, deal, (0,) * rules.players)
        leader = next(seat for seat, cards in enumerate(held) if cards & OPENING_CARD)
        self._begin_hand(1, dealer, leader, held)

    @classmethod
    def from_view(cls, rules: ZhengFenOptions, deal: Deal, view: View, held: list[CardSet]) -> Self:
        """Return the state that shows `view` to the seat to move, with the cards of `held`."""
        self = object.__new__(cls)
        self._set_up(rules, deal, view.scores)
        self.seat, self.dealer, self.hand_number = view.seat, view.dealer, view.hand_number
        self._hand_out(held)
        self.to_beat, self.to_beat_seat = view.to_beat, view.to_beat_seat
        self.trick_points, self.points, self.out = view.trick_points, view.points, view.out
        self.history = list(view.history)
        self._next_seat = _next_seats(rules.players, view.out)
        self.legal = _legal_moves(self.rules.combinations, held[view.seat], view.to_beat)
        self._yet_to_pass = rules.players - len({*view.out, view.to_beat_seat})
        for _, move in reversed(view.history):
            if move != PASS:
                break
            self._yet_to_pass -= 1
        return self

    def play(self, move: Move | str) -> None:
        if type(move) is not Move:
            move = notation.read_move(str(move))
        if move not in self.legal:
            raise IllegalMove(self._why_not(move))
        self.history.append((self.seat, move))
        if move == PASS:
            self._pass()
        else:
            self._lay_down(move)
        if len(self.out) == len(self.held) - 1:
            self._end_hand()
        else:
            # After the last pass, this is the trick's taker or, if it is out, the next with cards.
            seat = self.seat = self._next_seat[self.seat]
            self.legal = self.rules.combinations.legal(self.held[seat], self.to_beat)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.held, twin.cards_left, twin.history = self.held[:], self.cards_left[:], self.history[:]
        twin.rules, twin._deal = self.rules, self._deal
        twin.scores, twin.over, twin._ended = self.scores, self.over, self._ended
        twin.hand_number, twin.dealer, twin._dealt = self.hand_number, self.dealer, self._dealt
        twin.seat, twin.legal, twin._next_seat = self.seat, self.legal, self._next_seat
        twin.points, twin.out = self.points, self.out
        twin.to_beat, twin.to_beat_seat = self.to_beat, self.to_beat_seat
        twin.trick_points, twin._yet_to_pass = self.trick_points, self._yet_to_pass
        return twin

    def view_of(self, seat: int) -> View:
        fields = (
            seat,
            cards_in(self.held[seat]),
            self.to_beat,
            self.to_beat_seat,
            self.trick_points,
            tuple(self.cards_left),
            self.points,
            self.out,
            self.scores,
            self.hand_number,
            self.dealer,
            tuple(self.history),
        )
        return tuple.__new__(View, fields)  # Skips the constructor, which is slow Python.

    def readings(self, typed: str) -> tuple[Move, ...]:
        if notation.is_bare_cards(typed):
            cards = notation.read_cards(typed)
            meant = self.rules.combinations.readings(cards)
            if not meant:
                raise IllegalMove(
                    self._why_not_these(cards)
                    or refusals.why_no_reading(cards, self.rules.combinations)
                )
        else:
            meant = (notation.read_move(typed),)
        if legal := tuple(move for move in meant if move in self.legal):
            return legal
        # The reading that came nearest to being legal makes the most useful refusal.
        kind = self.to_beat and self.to_beat.kind
        raise IllegalMove(self._why_not(max(meant, key=lambda move: (move.kind is kind, move))))

    def hands(self) -> tuple[Hand, ...]:
        in_play = () if self.over else (self._record(self.points),)
        return tuple(
            Hand(
                dealer=dealer,
                cards=tuple([cards_text(cards_in(cards)) for cards in dealt]),
                stock="",
                points=points,
                seats=tuple([seat for seat, _ in history]),
                moves=tuple([text_of(+move) for _, move in history]),
            )
            for dealer, dealt, points, history in self._ended + in_play
        )

    def public_hands(self) -> Iterator[PublicHand]:
        for hand in self._ended:
            yield PublicHand(hand.history, hand.points)
        if not self.over:
            yield PublicHand(self.history)

    def _set_up(self, rules: ZhengFenOptions, deal: Deal, scores: tuple[int, ...]) -> None:
        self.rules, self._deal = rules, deal
        self.scores, self.over = scores, False
        self._ended: tuple[_Record, ...] = ()

    def _begin_hand(self, number: int, dealer: int, leader: int, held: Sequence[CardSet]) -> None:
        self.hand_number, self.dealer, self.seat = number, dealer, leader
        self._hand_out(held)
        self.points = (0,) * len(held)
        self.out = ()
        self.history = []
        self.to_beat = self.to_beat_seat = None
        self.trick_points = self._yet_to_pass = 0
        self._next_seat = _next_seats(len(held), ())
        self.legal = self.rules.combinations.leads(held[leader])

    def _hand_out(self, held: Sequence[CardSet]) -> None:
        self._dealt, self.held = tuple(held), list(held)
        self.cards_left = [cards.bit_count() for cards in held]

    def _pass(self) -> None:
        """Pass, which ends the trick once all others who hold cards have passed in a row."""
        self._yet_to_pass -= 1
        if not self._yet_to_pass:
            self._take_trick()

    def _lay_down(self, move: Move) -> None:
        """Make a play the one to beat. A seat that has no cards left is out."""
        seat, cards = self.seat, move & ALL
        self.held[seat] ^= cards
        self.cards_left[seat] -= cards.bit_count()
        self.to_beat, self.to_beat_seat = move, seat
        self.trick_points += points_in(cards)
        self._yet_to_pass = len(self.held) - len(self.out) - 1
        if not self.held[seat]:
            self.out += (seat,)
            self._next_seat = _next_seats(len(self.held), self.out)

    def _take_trick(self) -> None:
        if self.trick_points:
            assert self.to_beat_seat is not None
            points = list(self.points)
            points[self.to_beat_seat] += self.trick_points
            self.points, self.trick_points = tuple(points), 0
        self.to_beat = self.to_beat_seat = None

    def _end_hand(self) -> None:
        rules = self.rules
        self._take_trick()
        first, last = self.out[0], self._next_seat[self.seat]
        points = list(self.points)
        if rules.last_player_gives != "cards":
            points[first] += points[last]
            points[last] = 0
        if rules.last_player_gives != "tricks":
            points[first] += points_in(self.held[last])
        self._ended += (self._record(tuple(points)),)
        self.scores = tuple(map(add, self.scores, points))
        if game_is_over(self.scores, self.hand_number, rules.hands, rules.target):
            self.over, self.legal = True, ()
        else:
            number = self.hand_number + 1
            held = deal_cards(self._deal, number, rules.players, dealer=first)
            self._begin_hand(number, dealer=first, leader=first, held=held)

    def _record(self, points: tuple[int, ...]) -> _Record:
        return _Record(self.dealer, self._dealt, points, self.history)

    def _why_not_these(self, cards: CardSet) -> str | None:
        if self.over:
            return "the game is over"
        return refusals.why_not_held(cards, self.held[self.seat])

    def _why_not(self, move: Move) -> str:
        return (
            self._why_not_these(move & ALL)
            or refusals.why_no_combination(move, self.rules.combinations)
            or refusals.why_not_now(move, self.to_beat)
        )


# A search samples the same turn hundreds of times.
_legal_moves = lru_cache(maxsize=1)(Combinations.legal)


@cache
def _next_seats(players: int, out: tuple[int, ...]) -> tuple[int, ...]:
    """Return, for each seat, the next one that holds cards."""
    holding = [seat for seat in range(players) if seat not in out]
    return tuple(
        next((later for later in holding if later > seat), holding[0]) for seat in range(players)
    )
