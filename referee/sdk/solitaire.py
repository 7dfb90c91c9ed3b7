"""What a Yukon solitaire bot may use beyond `referee.sdk`."""

from referee.games.cards import NUMBERS, Card
from referee.games.solitaire import Kind, Move, View
from referee.games.solitaire.building import HEIGHT

__all__ = ["Kind", "Move", "View", "strength"]


def strength(card: Card) -> int:
    """Return a card's height in a column, from 1 for an ace to 13 for a king."""
    return HEIGHT[NUMBERS[card]]
