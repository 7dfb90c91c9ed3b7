"""One game of Yukon solitaire, played move by move."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from referee.games.base import Hand, IllegalMove, State
from referee.games.cards import CARDS, DECK, Card
from referee.games.events import PublicHand
from referee.games.memo import Memo
from referee.games.solitaire.building import FOUNDATION, GOES_ON, HEIGHT, OPENERS
from referee.games.solitaire.layouts import Layout
from referee.games.solitaire.moves import (
    CODES,
    COLUMNS,
    RESIGN,
    TO_COLUMN,
    TO_FOUNDATION,
    Move,
    parse_move,
    parse_typed,
    read_log,
)
from referee.games.solitaire.options import SolitaireOptions
from referee.games.solitaire.refusals import refusal
from referee.games.solitaire.view import View

_EVERY_COLUMN = range(COLUMNS)
_OUT_OF_REACH = 255
_RESIGN_ONLY = (RESIGN,)
_TEXT = {move: str(move) for move in CODES}.__getitem__
_NUMBERS = bytes(DECK)
_ALONE = {card: bytes([card]) for card in _NUMBERS}
# By column and its last card, each card that fits there together with the move that brings it.
_ARRIVALS = [
    {last: [(card, (moves[card],)) for card in cards] for last, cards in GOES_ON.items()}
    for moves in TO_COLUMN
]
_CARDS_IN = Memo[bytes, tuple[Card, ...]](
    lambda column: tuple(map(CARDS.__getitem__, column)), limit=5_000
)


class SolitaireState(State[Move, View]):
    __slots__ = (
        "_column_of",
        "_layout",
        "_moves_at",
        "columns",
        "face_down",
        "foundations",
        "legal",
        "log",
        "over",
        "rules",
        "scores",
        "seat",
        "stall",
    )

    rules: SolitaireOptions
    legal: tuple[Move, ...]
    scores: tuple[int, ...]
    _moves_at: list[tuple[Move, ...]]
    """For each column, the move of its last card to a foundation and the moves onto it."""

    def __init__(
        self, rules: SolitaireOptions, layout: Layout, stall: int = 0, log: bytes = b""
    ) -> None:
        self.rules = rules
        self._layout = layout
        self.seat = 0
        self.columns = list(layout.face_up)
        self.face_down = tuple(map(len, layout.face_down))
        self.stall = stall
        self.log = log
        self._column_of = bytearray([_OUT_OF_REACH]) * (len(DECK) + 1)
        for index, column in enumerate(self.columns):
            for card in column:
                self._column_of[card] = index
        foundations = [0, 0, 0, 0]
        for card in _NUMBERS.translate(None, b"".join(layout.face_down + layout.face_up)):
            foundations[FOUNDATION[card]] += 1
        self.foundations = tuple(foundations)
        self.scores = (sum(foundations),)
        self._moves_at = [()] * COLUMNS
        self._list_moves(_EVERY_COLUMN)

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        twin.rules, twin._layout, twin.seat = self.rules, self._layout, 0
        twin.face_down, twin.foundations, twin.log = self.face_down, self.foundations, self.log
        twin.legal, twin.over = self.legal, self.over
        twin.scores, twin.stall = self.scores, self.stall
        twin.columns, twin._column_of = self.columns.copy(), self._column_of.copy()
        twin._moves_at = self._moves_at.copy()
        return twin

    def play(self, move: Move | str) -> None:
        if type(move) is not Move or move not in self.legal:
            move = self._checked(move)
        self.log += (code := CODES[move])
        card, target = code[0], move.target
        if not card:
            self.legal, self.over = (), True
            return
        columns, column_of = self.columns, self._column_of
        source = column_of[card]
        columns[source], picked, cover = columns[source].partition(_ALONE[card])
        changed: Iterable[int]
        if target is None:
            self._found(card)
            changed = _EVERY_COLUMN
        else:
            lifted = picked + cover
            columns[target] += lifted
            for number in lifted:
                column_of[number] = target
            self.stall += 1
            changed = (source, target)
        if not columns[source] and self.face_down[source]:
            self._turn_up(source)
            changed = _EVERY_COLUMN
        self._list_moves(changed)

    def readings(self, typed: str) -> tuple[Move, ...]:
        meant = parse_typed(typed)
        if isinstance(meant, Move):
            return (self._checked(meant),)
        if moves := tuple(move for move in self.legal if move.card is meant):
            return moves
        raise self._refusal(meant)

    def view_of(self, seat: int) -> View:
        columns = tuple(map(_CARDS_IN.__getitem__, self.columns))
        return View(seat, columns, self.face_down, self.foundations, self.stall, self.log)

    def hands(self) -> tuple[Hand, ...]:
        moves = tuple(map(_TEXT, read_log(self.log)))
        return (Hand(0, self._layout.as_text(), "", self.scores, (0,) * len(moves), moves),)

    def public_hands(self) -> Iterable[PublicHand]:
        return [PublicHand([(0, move) for move in read_log(self.log)])]

    def _checked(self, given: object) -> Move:
        """Return the legal move that `given` is or names, or raise IllegalMove with the reason."""
        move = parse_move(given) if isinstance(given, str) else given
        if not isinstance(move, Move):
            raise IllegalMove(f"a move is one of the legal moves or its text, not {given!r}")
        if move not in self.legal:
            raise self._refusal(move)
        return move

    def _refusal(self, wanted: Move | Card) -> IllegalMove:
        if self.over:
            return IllegalMove("the game is over")
        return IllegalMove(refusal(wanted, self.view, self.rules.empty_column))

    def _found(self, card: int) -> None:
        foundations = list(self.foundations)
        foundations[FOUNDATION[card]] += 1
        self.foundations = tuple(foundations)
        self.scores = (self.scores[0] + 1,)
        self._column_of[card] = _OUT_OF_REACH
        self.stall = 0

    def _turn_up(self, index: int) -> None:
        face_down = list(self.face_down)
        face_down[index] -= 1
        self.face_down = tuple(face_down)
        card = self._layout.face_down[index][face_down[index]]
        self.columns[index] = _ALONE[card]
        self._column_of[card] = index
        self.stall = 0

    def _list_moves(self, changed: Iterable[int]) -> None:
        """Set `legal` and `over`, given the columns whose moves may differ from before.

        Bots answer with an index, so the order of the moves can never change.
        """
        columns, column_of, moves_at = self.columns, self._column_of, self._moves_at
        for target in changed:
            if columns[target]:
                last = columns[target][-1]
                moves: tuple[Move, ...] = ()
                if HEIGHT[last] == self.foundations[FOUNDATION[last]] + 1:
                    moves = (TO_FOUNDATION[last],)
                for card, move in _ARRIVALS[target][last]:
                    if target != column_of[card] != _OUT_OF_REACH:
                        moves += move
                moves_at[target] = moves
        if not all(columns):
            self._list_moves_to_empty_columns()
        legal = sum(moves_at, ())
        self.over = not legal or self.stall >= self.rules.stall_limit
        self.legal = () if self.over else legal + _RESIGN_ONLY

    def _list_moves_to_empty_columns(self) -> None:
        allowed, face_down = OPENERS[self.rules.empty_column], self.face_down
        openers = b""
        empty = []
        for index, column in enumerate(self.columns):
            if column:
                # Taking the first card of all would move a whole column, which is no move.
                openers += allowed[column if face_down[index] else column[1:]]
            else:
                empty.append(index)
        for target in empty:
            self._moves_at[target] = tuple(map(TO_COLUMN[target].__getitem__, openers))
