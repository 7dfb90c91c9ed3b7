"""Yukon solitaire one move at a time: turn cards up, build runs, and never try a move twice."""

from referee import sdk
from referee.sdk.solitaire import Move, View

RANKS = "A23456789TJQK"


def fits(card: sdk.Card, base: sdk.Card) -> bool:
    return card.rank + base.rank in RANKS and (card.suit in "DH") != (base.suit in "DH")


def worth(move: Move, view: View) -> float:
    if move.card is None:
        return -100
    source = next(i for i, column in enumerate(view.columns) if move.card in column)
    depth = view.columns[source].index(move.card)
    value = 5 if move.target is None else 0 if view.columns[move.target] else -5
    if depth == 0:
        return value + 10 + view.face_down[source]
    return value - 10 * (
        move.target is not None and fits(move.card, view.columns[source][depth - 1])
    )


def choose(turn: sdk.Turn[Move, View]) -> Move:
    view = turn.view
    tried = view.history[-view.stall :] if view.stall else ()
    return max((move for move in turn.legal if move not in tried), key=lambda m: worth(m, view))
