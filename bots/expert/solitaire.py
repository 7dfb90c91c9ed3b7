"""Yukon solitaire by planning: find the ways to turn a card up, and take the most promising.

Until a card is turned up nothing is left to chance, so a plan is an exact sequence of moves.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from network import Array, Layers, Position, forward

from referee import sdk
from referee.sdk.solitaire import Move, View, strength

BREADTH = 250
"""Positions to look at for a choice of plans."""
PATIENCE = 6000
"""Positions to look at before giving up on a first plan."""

State = sdk.State[Move, View]

DECK = [sdk.Card(rank + suit) for rank in "A23456789TJQK" for suit in "CDHS"]
HEIGHT = {card: strength(card) for card in DECK}
IN_ORDER = {
    (card, base)
    for card, base in itertools.product(DECK, DECK)
    if HEIGHT[card] + 1 == HEIGHT[base] and (card.suit in "DH") != (base.suit in "DH")
}


class Plan(NamedTuple):
    moves: tuple[Move, ...]
    view: View
    """After them, but with the new card still face down."""


def choose(turn: sdk.Turn[Move, View], judge: Layers) -> Move:
    history = turn.view.history
    begun, moves = turn.memory.get("plan", (0, ()))
    done = len(history) - begun
    if done >= len(moves) or history[begun:] != moves[:done]:
        plans, consolation = search(turn.sample_state(), BREADTH, PATIENCE)
        if plans:
            moves = plans[worths(turn.rules, plans, judge).round(6).argmax()].moves
        else:
            moves = consolation or (turn.legal[-1],)  # Resign.
        turn.memory["plan"], done = (len(history), moves), 0
    move: Move = moves[done]
    return move


def worths(rules: Any, plans: list[Plan], judge: Layers) -> Array:
    views = sdk.features(*(Position(rules, plan.view) for plan in plans)).views
    return forward(judge, views)[-1][:, 0]


def search(start: State, breadth: int, patience: int) -> tuple[list[Plan], tuple[Move, ...]]:
    """The plans that were found, cheapest first, and the moves that found the most cards."""
    plans: list[Plan] = []
    order, seen = itertools.count(), set[object]()
    most, consolation = start.scores, tuple[Move, ...]()
    frontier: list[tuple[float, int, State, tuple[Move, ...]]] = [(0, next(order), start, ())]
    face_down = start.view.face_down
    while frontier and len(seen) < (breadth if plans else patience):
        cost, _, state, moves = heapq.heappop(frontier)
        if moves:
            state = state.copy()
            state.play(moves[-1])
        view = state.view
        if view.face_down != face_down:
            view = _face_down_again(view, face_down)
        layout = frozenset(zip(view.columns, face_down, strict=True))
        if layout in seen:
            continue
        seen.add(layout)
        if any(down and not up for up, down in layout):
            plans.append(Plan(moves, view))
            continue
        if state.scores > most:
            most, consolation = state.scores, moves
            if not any(view.columns):
                break
        for effort, move in _efforts(view, state.legal):
            heapq.heappush(frontier, (cost + effort, next(order), state, (*moves, move)))
    return plans, consolation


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


def _face_down_again(view: View, face_down: tuple[int, ...]) -> View:
    """The card that was turned up is only a guess."""
    parts = zip(view.columns, view.face_down, face_down, strict=True)
    columns = tuple([up if now == before else () for up, now, before in parts])
    return view._replace(columns=columns, face_down=face_down)
