"""Why a move is not legal. It is worked out from the view, so it can give no hidden card away."""

from __future__ import annotations

from referee.games.cards import CARDS, SUIT_NAMES, Card
from referee.games.solitaire.building import FOUNDATION, GOES_ON, HEIGHT
from referee.games.solitaire.moves import Move
from referee.games.solitaire.view import View


def refusal(wanted: Move | Card, view: View, empty_column: str) -> str:
    """Return the rule that an illegal move breaks, or the reason that a card has no legal move."""
    card = wanted if isinstance(wanted, Card) else wanted.card
    assert card is not None, "resigning is always legal"
    founded = view.foundations[FOUNDATION[int(card)]]
    if HEIGHT[int(card)] <= founded:
        return f"{card} is on its foundation, and cards do not come back"
    source = next((i for i, column in enumerate(view.columns) if card in column), None)
    if source is None:
        return f"{card} is not face up"
    if isinstance(wanted, Card):
        return f"{card} has nowhere to go"
    if wanted.target is None:
        return _off_foundation(card, view.columns[source], founded)
    if wanted.target == source:
        return f"{card} is in column {source + 1} already"
    if target := view.columns[wanted.target]:
        return _off_card(card, target[-1])
    if card is view.columns[source][0] and not view.face_down[source]:
        return "a whole column may not move to an empty one"
    if empty_column == "kings":
        return "only a king may go to an empty column"
    return "cards that go to an empty column must fall by one rank in alternating colours"


def _off_foundation(card: Card, column: tuple[Card, ...], founded: int) -> str:
    if card is not column[-1]:
        return f"{card} is covered, and only a column's last card may go to a foundation"
    needed = "A23456789TJQK"[founded] + card.suit
    return f"the {SUIT_NAMES[card.suit]} foundation needs {needed} next"


def _off_card(card: Card, last: Card) -> str:
    bases = [CARDS[base] for base, cards in GOES_ON.items() if int(card) in cards]
    if not bases:
        return "a king goes on no card, only to an empty column"
    return f"{card} goes one rank up in the other colour: on {' or '.join(bases)}, not on {last}"
