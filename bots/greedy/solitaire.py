"""Yukon solitaire one move at a time: turn cards up, build runs, and never go round in circles."""

from referee import sdk
from referee.sdk.solitaire import Move, View

RANKS = "A23456789TJQK"


def fits(card: sdk.Card, base: sdk.Card) -> bool:
    return card.rank + base.rank in RANKS and (card.suit in "DH") != (base.suit in "DH")


def next_for_foundation(card: sdk.Card, view: View) -> bool:
    return view.foundations["CDHS".index(card.suit)] == RANKS.index(card.rank)


def worth(move: Move, view: View) -> float:
    if move.card is None:
        return -100  # Resign when nothing else is left to try.
    source = next(index for index, column in enumerate(view.columns) if move.card in column)
    column, face_down = view.columns[source], view.face_down[source]

    value = 0.0
    if move.target is None:
        value += 1
    elif not view.columns[move.target]:
        value -= 1.5 if move.card.rank == "K" else 6  # An empty column is worth keeping.

    if move.card == column[0]:
        return value + (17 + 1.5 * face_down if face_down else 10)
    uncovered = column[column.index(move.card) - 1]
    if move.target is not None and fits(move.card, uncovered):
        value -= 5  # The card is well placed already.
    return value + 2 * next_for_foundation(uncovered, view)


def choose(turn: sdk.Turn[Move, View]) -> Move:
    view = turn.view
    tried = view.history[-view.stall :] if view.stall else ()
    return max([move for move in turn.legal if move not in tried], key=lambda m: worth(m, view))
