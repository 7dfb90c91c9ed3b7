"""Yukon's cards: which are dealt, what they count, which follow suit and which takes a trick."""

from __future__ import annotations

from collections.abc import Sequence

from referee.games.cards import DECK, RANKS, SUITS, Card, parse_cards
from referee.games.yukon.cardsets import set_of

HAND_SIZE = 5
GRAND_YUKON = Card("JS")

_LEFT_OUT = {3: parse_cards("2C"), 4: (), 5: parse_cards("2C 2D")}
DECKS = {
    players: tuple(card for card in DECK if card not in twos) for players, twos in _LEFT_OUT.items()
}
"""By player count, the cards in play."""

_RANK_POINTS = {"J": 10, "T": 10, "A": 5, "K": 3, "Q": 2}
POINTS = {card: _RANK_POINTS.get(card.rank, 0) for card in DECK} | {GRAND_YUKON: 15}

JACKS = set_of(card for card in DECK if card.rank == "J")
_PLAIN = {suit: set_of(card for card in DECK if card.suit == suit) & ~JACKS for suit in SUITS}
FOLLOWERS = {led: _PLAIN[led.suit] for led in DECK}
"""By the card led, the cards that follow suit. A jack calls for its suit but never follows."""


def strength(card: Card) -> int:
    """Return a card's strength: 2 to 10, queen 12, king 13, ace 14, jack 15, jack of spades 16."""
    if card.rank == "J":
        return 16 if card is GRAND_YUKON else 15
    return RANKS.index(card.rank) + 2


def _strength_after(card: Card, suit_led: str) -> int:
    return strength(card) if card.rank == "J" or card.suit == suit_led else 0


_STRENGTH_BY_SUIT = {suit: {card: _strength_after(card, suit) for card in DECK} for suit in SUITS}
STRENGTHS = {led: _STRENGTH_BY_SUIT[led.suit] for led in DECK}
"""By the card led, how strong each card is. Plain jacks are equals, so the first stays ahead."""


def winning_card(trick: Sequence[Card]) -> Card:
    """Return the card that takes a trick, or that is ahead in one that has only begun."""
    best = trick[0]
    strengths = STRENGTHS[best]
    to_beat = strengths[best]
    for card in trick:
        if strengths[card] > to_beat:
            best, to_beat = card, strengths[card]
    return best


def points(card: Card) -> int:
    """Return what a card counts for the seat that takes it."""
    return POINTS[card]
