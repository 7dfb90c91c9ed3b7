"""An outside game in progress. Every call into its code is made here, and is checked."""

from __future__ import annotations

import copy
import json
import math
import numbers
from collections import Counter
from collections.abc import Callable, Mapping, Sequence, Set
from typing import Any, Self, TypeVar

from referee.errors import RefereeError
from referee.games.base import Hand, IllegalMove, Rules, State
from referee.games.events import PublicHand
from referee.games.outside.interface import Game, in_order
from referee.games.outside.source import own_traceback

T = TypeVar("T")
View = dict[str, Any]

_LARGEST_TURN_BYTES = 3_000_000
"""The most bytes for a view and its moves together. gRPC's usual limit on a message is 4 MB."""
_MOVES_QUOTED = 30


class GameError(RefereeError):
    """The error for a game whose own code failed, or broke the interface."""

    def __init__(self, name: str, what: str, details: str = "") -> None:
        super().__init__(f'the game "{name}" {what}. That is no bot\'s fault.\n{details}'.rstrip())
        self.what = what
        self.details = details


def move_text(move: object) -> str:
    return " ".join(str(move).split())


class OutsideState(State[str, View]):
    """An outside game in progress.

    As for a bot, moves are text and views have been through JSON.
    """

    legal: tuple[str, ...] = ()

    def __init__(self, rules: Rules[str, View], begin: Callable[[], Game]) -> None:
        self._rules, self.rules = rules, rules.for_bots
        self.sides = rules.sides
        self._plays: list[tuple[int, str]] = []
        self._announcements: list[tuple[int, str]] = []
        self.seat = 0
        self.scores = (0,) * rules.players
        self.game = self._call("its set-up", begin)
        self.has_secrets = self.game.has_secrets
        self.last_announced: str | None = None
        self._read_position()

    @property
    def full_rules(self) -> Rules[str, View]:
        return self._rules

    def play(self, move: str) -> None:
        text = self._checked(move)
        own = self._moves[text]
        announced = self._call(f"announce({text!r})", self.game.announce, own)
        self._call(f"play({text!r})", self.game.play, own)
        self._plays.append((self.seat, text))
        self.last_announced = None if announced is None else move_text(announced)
        if self.last_announced is not None:
            self._announcements.append((self.seat, self.last_announced))
        self._read_position()

    def open_with(self, moves: Sequence[str]) -> None:
        """Make the moves of an opening, which are not among the game's moves or events."""
        for move in moves:
            self.play(move)
        self._plays, self._announcements, self.last_announced = [], [], None

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._plays, twin._announcements = self._plays[:], self._announcements[:]
        # Together, in case the moves refer to parts of the game.
        twin.game, twin._moves = self._call("a copy", copy.deepcopy, (self.game, self._moves))
        return twin

    def view_of(self, seat: int) -> View:
        view: View = json.loads(self.view_json(seat))
        return view

    def view_json(self, seat: int) -> str:
        view = self._call(f"view({seat})", self.game.view, seat)
        if not isinstance(view, Mapping):
            raise self._error(f"gave a view of type {type(view).__name__}, which must be a dict")
        try:
            text = json.dumps(dict(view), separators=(",", ":"), allow_nan=False)
        except (TypeError, ValueError, RecursionError) as error:
            plain = "dicts, lists, text, numbers, booleans and None"
            raise self._error(f"gave a view that is not made of {plain}: {error}") from None
        if len(text) + sum(map(len, self.legal)) + 8 * len(self.legal) > _LARGEST_TURN_BYTES:
            raise self._error(f"has a turn of over {_LARGEST_TURN_BYTES // 10**6} MB")
        return text

    def message(self, seat: int) -> bytes:
        return self._call(f"message({seat})", lambda: bytes(self.game.message(seat)))

    def picture(self, seat: int | None) -> str | None:
        picture = self._call(f"picture({seat})", self.game.picture, seat)
        return None if picture is None else str(picture)

    def readings(self, typed: str) -> tuple[str, ...]:
        meant = move_text(typed)
        alike = tuple(move for move in self.legal if move.casefold() == meant.casefold())
        return alike if alike and meant not in alike else (self._checked(typed),)

    def hands(self) -> tuple[Hand, ...]:
        seats, moves = tuple(seat for seat, _ in self._plays), tuple(m for _, m in self._plays)
        return (Hand(0, (), "", self.scores, seats, moves),)

    def public_hands(self) -> list[PublicHand]:
        return [PublicHand(self._announcements)]

    def _checked(self, move: object) -> str:
        if self.over:
            raise IllegalMove("the game is over")
        if not isinstance(move, str) or move_text(move) not in self._moves:
            some = ", ".join(self.legal[:8]) + ", …" * (len(self.legal) > 8)
            raise IllegalMove(f"{move!r} is not among the legal moves: {some}")
        return move_text(move)

    def _read_position(self) -> None:
        """Read from the game whose turn it is, which moves are legal and whether it is over."""
        game = self.game
        moves = self._call(
            "legal_moves()", lambda: [(move_text(m), m) for m in in_order(game.legal_moves())]
        )
        self.capped = bool(moves) and len(self._plays) >= game.most_moves
        self.over = self.capped or not moves
        self._moves: dict[str, Any] = {} if self.over else dict(moves)
        self.legal = tuple(self._moves)
        if self.over:
            self.scores = self._final_scores()
            return
        if len(self._moves) < len(moves) or "" in self._moves:
            text = "" if "" in self._moves else Counter(t for t, _ in moves).most_common(1)[0][0]
            raise self._error(f"gave the text {text!r} to a move, but each needs one of its own")
        seat = self._call("to_move()", game.to_move)
        if not isinstance(seat, numbers.Integral) or not 0 <= seat < self._rules.players:
            seats = f"the seats are 0 to {self._rules.players - 1}"
            raise self._error(f"says that {seat!r} is to move, but {seats}")
        self.seat = int(seat)

    def _final_scores(self) -> tuple[float, ...]:
        scores = self._call("scores()", self.game.scores)
        if isinstance(scores, Mapping | Set):
            raise self._error(f"gave the scores {scores!r}, but they must be a list, by seat")
        given = self._call("scores()", lambda: list(scores))
        sides = self._rules.sides
        if len(given) != len(sides) or not all(map(_is_a_score, given)):
            raise self._error(f"gave the scores {given!r}, but each seat needs one finite number")
        if len(set(zip(sides, given, strict=True))) > len(set(sides)):
            raise self._error(f"gave the scores {given!r}, but partners must have the same")
        return tuple(int(score) if score == int(score) else float(score) for score in given)

    def _call(self, what: str, function: Callable[..., T], *arguments: object) -> T:
        try:
            return function(*arguments)
        except (Exception, SystemExit) as error:
            raise self._error(f"failed in {what}", own_traceback(error)) from error

    def _error(self, what: str, traceback: str = "") -> GameError:
        moves = ["…"] * (len(self._plays) > _MOVES_QUOTED)
        moves += [text for _, text in self._plays[-_MOVES_QUOTED:]]
        so_far = f"After the moves: {', '.join(moves)}\n" if moves else ""
        return GameError(self._rules.name, what, so_far + traceback)


def _is_a_score(value: object) -> bool:
    return isinstance(value, numbers.Real) and math.isfinite(value) and abs(float(value)) < 2**53
