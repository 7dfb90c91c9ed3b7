"""Yukon solitaire as arrays: which cards lie out of order, and whether they have anywhere to go."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from referee.games.cards import DECK, card_bytes
from referee.games.features import Features, Floats, Ints, Position, numbered, one_hot, side_by_side
from referee.games.solitaire.building import FOUNDATION, GOES_ON, HEIGHT
from referee.games.solitaire.moves import CODES, COLUMNS, Move
from referee.games.solitaire.view import View

_PLACES = COLUMNS + 1
ACTIONS = len(DECK) * _PLACES + 1

# By a card's number, where 0 stands for no card.
_NUMBERS = card_bytes(DECK)
_HEIGHT = np.array([0, *map(HEIGHT.__getitem__, _NUMBERS)])
_SUIT = np.array([0, *map(FOUNDATION.__getitem__, _NUMBERS)])
_PARENTS = np.array(
    [[base for base in _NUMBERS if card in GOES_ON[base]] or [0, 0] for card in (0, *_NUMBERS)]
)
"""For each card, the two cards that it can go on."""
_CHILDREN = np.array([[0, 0], *(GOES_ON[base] or [0, 0] for base in _NUMBERS)])
_IN_ORDER = np.lexsort((_HEIGHT[1:], _SUIT[1:])).reshape(4, 13) + 1
_BANDS = np.equal.outer(np.digitize(_HEIGHT, [1, 3, 6, 10, 13]), range(1, 6)).astype(np.float32)
"""Each card's band of ranks: aces and twos, 3 to 5, 6 to 9, 10 to queen, or kings."""


def actions(turn: Position) -> dict[int, int]:
    """Return the open actions. Each card has eight, for the columns and its foundation.

    The cards go from 2C to AS, and the last action resigns.
    """
    codes = map(CODES.__getitem__, turn.legal)
    return {
        (card - 1) * _PLACES + place if card else ACTIONS - 1: choice
        for choice, (card, place) in enumerate(codes)
    }


def describe(turns: Sequence[Position], grouped: bool) -> Features:
    views = [turn.view for turn in turns]
    layouts = _Layouts([turn.rules for turn in turns], views)
    turn, choice = numbered(turns)
    codes = b"".join([CODES[move] for each in turns for move in each.legal])
    cards, places = np.frombuffer(codes, np.uint8).reshape(-1, 2).astype(np.int64).T
    tried = [
        again for each, view in zip(turns, views, strict=True) for again in _tried(each.legal, view)
    ]
    moves = side_by_side(layouts.moves(cards, places, turn), np.array(tried, bool))
    return Features(layouts.views(), moves, turn, choice)


def _tried(legal: Sequence[Move], view: View) -> list[bool]:
    """Return whether each move has been made since a card was last turned up or founded."""
    lately = set(view.history[-view.stall :]) if legal and view.stall else ()
    return [move in lately for move in legal]


class _Layouts:
    """Many views as arrays. Most have a row for each view, and a column for each card."""

    def __init__(self, rules: list[Any], views: list[View]) -> None:
        self._each = np.arange(len(views))[:, None]
        self._face_down = np.array([view.face_down for view in views])
        self._foundations = np.array([view.foundations for view in views])
        self._stalled = np.array(
            [v.stall / r.stall_limit for r, v in zip(rules, views, strict=True)]
        )
        self._openers = np.array(
            [[r.empty_column == "kings", r.empty_column == "any"] for r in rules]
        )
        columns = [column for view in views for column in view.columns]
        lengths = np.array(list(map(len, columns)))
        self._lengths = lengths.reshape(-1, COLUMNS)
        cards = np.frombuffer(b"".join(map(card_bytes, columns)), np.uint8)
        place = np.repeat(np.arange(len(columns)), lengths)
        depth = np.arange(len(cards)) - (np.cumsum(lengths) - lengths)[place]

        def by_card(values: Any, otherwise: int) -> Ints:
            table = np.full((len(views), 53), otherwise)
            table[place // COLUMNS, cards] = values
            return table

        self._column, self._depth = by_card(place % COLUMNS, -1), by_card(depth, -1)
        self._cover = by_card(lengths[place] - 1 - depth, -1)
        self._beneath = by_card(np.roll(cards, 1) * (depth > 0), 0)
        self._up = self._column >= 0
        self._ahead = _HEIGHT - self._foundations[:, _SUIT]
        self._hidden = ~self._up & (self._ahead > 0)
        self._ordered = (self._beneath[..., None] == _PARENTS).any(axis=2) & (self._beneath > 0)
        buries = self._face_down[self._each, self._column] > 0
        self._loose = self._up & ~self._ordered & ((self._depth > 0) | buries)

    def views(self) -> Floats:
        up, loose, column = self._up, self._loose, self._column
        elsewhere = up[:, _PARENTS] & (column[:, _PARENTS] != column[..., None])
        ready = (elsewhere & (self._cover[:, _PARENTS] == 0)).any(axis=2)
        near = (elsewhere & (self._cover[:, _PARENTS] <= 2)).any(axis=2)
        visible, awaited = elsewhere.sum(axis=2), self._hidden[:, _PARENTS].sum(axis=2)
        stuck, base = (visible == 0) & (awaited == 0), loose & (self._depth == 0)
        troubles = [
            loose,
            loose & ready,
            loose & stuck,
            loose & (visible == 0) & ~stuck,
            self._inverted(),
        ]
        of_the_base = [
            ready,
            near,
            visible / 2,
            awaited / 2,
            _HEIGHT / 13,
            _HEIGHT == 13,
            self._ahead / 13,
        ]
        flags = np.stack(
            [*troubles, *(base * each for each in of_the_base)], axis=1, dtype=np.float32
        )
        flags[:, 0] /= 3
        down, lengths = self._face_down, self._lengths
        by_column = np.concatenate(
            [
                flags @ one_hot(column, range(COLUMNS)).astype(np.float32),
                np.stack([down / 4, down > 0, lengths / 8, (lengths == 0) & (down > 0)], axis=1),
            ],
            axis=1,
        ).transpose(0, 2, 1)
        free, empty = down == 0, ((lengths == 0) & (down == 0)).sum(axis=1)
        return side_by_side(
            by_column[self._each, np.argsort(-64 * down - lengths, axis=1, kind="stable")],
            *(each @ _BANDS / 3 for each in (*troubles, self._hidden, self._cover == 0)),
            *(np.sort(self._foundations) / 8, np.ptp(self._foundations, axis=1) / 5),
            *(down.sum(axis=1) / 15, free.sum(axis=1) / 4, empty[:, None] > np.arange(3)),
            ((_HEIGHT == 13) & (self._depth == 0) & ~loose).sum(axis=1) / 2,
            *(
                ((self._ahead == 1) & each).sum(axis=1) / 2
                for each in (self._hidden, self._cover == 0)
            ),
            *(self._stalled, self._openers),
        )

    def moves(self, cards: Ints, places: Ints, turn: Ints) -> Floats:
        founds, source = places == COLUMNS, self._column[turn, cards]
        is_base, uncovered = self._depth[turn, cards] == 0, self._beneath[turn, cards]
        down = self._face_down[turn, source] * is_base

        def is_wanted(base: Ints) -> Any:
            return self._loose[turn[:, None], _CHILDREN[base]].any(axis=1)

        moves = side_by_side(
            *(founds, ~founds & (self._lengths[turn, places % COLUMNS] == 0)),
            *(down > 0, down / 4, is_base & (down == 0), self._ordered[turn, cards]),
            *(_HEIGHT[cards] / 13, _HEIGHT[cards] == 13, self._cover[turn, cards] / 8),
            founds * (_HEIGHT[cards] - self._foundations[turn].min(axis=1)) / 5,
            *(is_wanted(cards), is_wanted(uncovered), self._ahead[turn, uncovered] == 1),
            *(self._depth[turn, cards] / 8, self._face_down[turn, source] / 4),
            ~founds * self._face_down[turn, places % COLUMNS] / 4,
        )
        return side_by_side(moves * (cards > 0)[:, None], cards == 0)

    def _inverted(self) -> Any:
        """Return the cards that lie above a lower one of their suit, which must go up first."""
        column, depth = self._column[:, _IN_ORDER], self._depth[:, _IN_ORDER]
        above = (column[..., None] == column[..., None, :]) & (
            depth[..., None] > depth[..., None, :]
        )
        inverted = np.zeros_like(self._up)
        inverted[:, _IN_ORDER] = (above & np.tri(13, k=-1, dtype=bool)).any(axis=3)
        return inverted
