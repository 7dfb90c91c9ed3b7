"""Solitaire states made from given cards."""

from referee.games.cards import Card
from referee.games.solitaire import Solitaire
from referee.games.solitaire.layouts import Layout
from referee.games.solitaire.state import SolitaireState


def position(*columns, **options):
    """Columns such as "<KC> KD QS", then empty ones. Cards not given count as on a foundation."""
    words = [column.split() for column in columns] + [[]] * (7 - len(columns))
    down = [bytes(Card(word[1:-1]) for word in column if "<" in word) for column in words]
    up = [bytes(Card(word) for word in column if "<" not in word) for column in words]
    return SolitaireState(Solitaire.create(1, options), Layout(tuple(down), tuple(up)))


def play(state, moves):
    for move in moves.split():
        state.play(move)
    return state


def texts(moves):
    return [str(move) for move in moves]
