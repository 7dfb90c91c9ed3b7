"""Exact plans, for where the policy has no move: all cards are face up, or it is stuck.

Until a card is turned up nothing is left to chance, so a plan is a plain sequence of moves.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator

from referee import sdk
from referee.sdk.solitaire import Move, View, strength

PATIENCE = 1500
"""Positions to look at before giving up."""

State = sdk.State[Move, View]

DECK = [sdk.Card(rank + suit) for rank in "A23456789TJQK" for suit in "CDHS"]
HEIGHT = {card: strength(card) for card in DECK}
IN_ORDER = {
    (card, base)
    for card, base in itertools.product(DECK, DECK)
    if HEIGHT[card] + 1 == HEIGHT[base] and (card.suit in "DH") != (base.suit in "DH")
}


def begin(turn: sdk.Turn[Move, View]) -> Move:
    """Make a plan, and return its first move. Without one, resign."""
    moves = search(turn.sample_state()) or (turn.legal[-1],)
    turn.memory["plan"] = (len(turn.view.history), moves)
    return moves[0]


def next_move(turn: sdk.Turn[Move, View]) -> Move | None:
    """Of the plan, if there is one and it has been followed so far."""
    begun, moves = turn.memory.get("plan", (0, ()))
    done = turn.view.history[begun:]
    return moves[len(done)] if len(done) < len(moves) and done == moves[: len(done)] else None


def search(start: State) -> tuple[Move, ...]:
    """The moves that turn a card up, or else those that found the most cards."""
    order, seen = itertools.count(), set[object]()
    most, consolation = start.scores, tuple[Move, ...]()
    frontier: list[tuple[float, int, State, tuple[Move, ...]]] = [(0, next(order), start, ())]
    face_down = start.view.face_down
    while frontier and len(seen) < PATIENCE:
        cost, _, state, moves = heapq.heappop(frontier)
        if moves:
            state = state.copy()
            state.play(moves[-1])
        view = state.view
        if view.face_down != face_down or not any(view.columns):
            return moves
        layout = frozenset(zip(view.columns, face_down, strict=True))
        if layout in seen:
            continue
        seen.add(layout)
        if state.scores > most:
            most, consolation = state.scores, moves
        for effort, move in _efforts(view, state.legal):
            heapq.heappush(frontier, (cost + effort, next(order), state, (*moves, move)))
    return consolation


def _efforts(view: View, legal: tuple[Move, ...]) -> Iterator[tuple[float, Move]]:
    """Moves that bring order are tried before those that only shift cards about."""
    columns, lowest = view.columns, min(view.foundations)
    beneath: dict[sdk.Card, sdk.Card] = {}
    for column in columns:
        beneath.update(zip(column[1:], column, strict=False))
    turns_up = {up[0] for up, down in zip(columns, view.face_down, strict=True) if down}
    for move in legal:
        card, target = move.card, move.target
        if card is None or (target is not None and not columns[target] and () in columns[:target]):
            continue
        if card in turns_up:
            yield 0, move
        elif target is None:
            # With all cards up, the search dives towards the end.
            yield 0.3 * (HEIGHT[card] - lowest) - (0 if turns_up else 4), move
        elif not columns[target]:
            yield 1 if HEIGHT[card] == 13 else 2, move
        else:
            yield 2 if (card, beneath.get(card)) in IN_ORDER else 1, move
