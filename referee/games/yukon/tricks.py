"""Yukon's cards: which are dealt, what they count, which may be played and which takes a trick."""

from __future__ import annotations

from collections.abc import Sequence

from referee.games.cards import DECK, SUITS, Card, parse_cards

HAND_SIZE = 5
GRAND_YUKON = Card("JS")

_LEFT_OUT = {3: parse_cards("2C"), 4: (), 5: parse_cards("2C 2D")}
DECKS = {
    players: tuple(card for card in DECK if card not in twos) for players, twos in _LEFT_OUT.items()
}
"""By player count, the cards in play."""

_RANK_POINTS = {"J": 10, "T": 10, "A": 5, "K": 3, "Q": 2}
POINTS = {card: _RANK_POINTS.get(card.rank, 0) for card in DECK} | {GRAND_YUKON: 15}

JACKS = frozenset(card for card in DECK if card.rank == "J")
_PLAIN = {suit: frozenset(card for card in DECK if card.suit == suit) - JACKS for suit in SUITS}
FOLLOWERS = {led: _PLAIN[led.suit] for led in DECK}
"""By the card led, the cards that follow suit. A jack calls for its suit but never follows."""


def _strength(card: Card, suit: str) -> int:
    if card in JACKS:
        return 200 if card is GRAND_YUKON else 100
    return int(card) if card.suit == suit else 0  # Within a suit, numbers rise from 2 to ace.


_STRENGTH_BY_SUIT = {suit: {card: _strength(card, suit) for card in DECK} for suit in SUITS}
_STRENGTHS = {led: _STRENGTH_BY_SUIT[led.suit] for led in DECK}


def playable(hand: Sequence[Card], led: Card) -> tuple[Card, ...]:
    """The cards that follow suit, or else the jacks, or else the whole hand."""
    return (
        tuple(filter(FOLLOWERS[led].__contains__, hand))
        or tuple(filter(JACKS.__contains__, hand))
        or tuple(hand)
    )


def winning_card(trick: Sequence[Card]) -> Card:
    """The card that takes a trick, or that is ahead in one that has only begun."""
    best = trick[0]
    strength = _STRENGTHS[best]
    for card in trick:
        if strength[card] > strength[best]:  # Plain jacks are equals, so the first stays ahead.
            best = card
    return best


def points(card: Card) -> int:
    """What a card counts for the seat that takes it."""
    return POINTS[card]
