"""The public interface that the author of a game writes against."""

from __future__ import annotations

import bisect
import itertools
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any, ClassVar, TypeVar

from referee.games.deal import Deal
from referee.games.ranking import RankedBy

T = TypeVar("T")


class Chance:
    """The source of all luck in one game. A `Game` gets one as its first argument.

    Every game of a deal gets the same first shuffle, the same second shuffle and so on, whatever
    its moves. The same goes for its choices, which are counted apart from the shuffles.
    """

    def __init__(self, deal: Deal) -> None:
        self._deal = deal
        self._shuffles = self._choices = 0

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Return the items as a new list, in a random order.

        Args:
            items: What to shuffle. It must have the same order in every run.

        Raises:
            TypeError: `items` is a set, whose order differs between processes.
        """
        self._shuffles += 1
        return self._deal.shuffled(in_order(items), self._shuffles - 1)

    def choice(self, items: Iterable[T], weights: Iterable[float] | None = None) -> T:
        """Return one of the items at random.

        Args:
            items: What to choose from. It must have the same order in every run.
            weights: How likely each item is, relative to the others. By default all are alike.

        Raises:
            TypeError: `items` is a set, whose order differs between processes.
            ValueError: There are no items, or the weights are negative, all 0 or not one each.
        """
        outcomes = in_order(items)
        ends = list(itertools.accumulate([1] * len(outcomes) if weights is None else weights))
        if len(ends) != len(outcomes) or not ends or ends != sorted(ends) or ends[-1] <= 0:
            raise ValueError("choice needs some items, and for each a weight that is not negative")
        self._choices += 1
        return outcomes[bisect.bisect(ends, self._deal.fraction(self._choices - 1) * ends[-1])]

    def _skip_to_round(self, number: int) -> None:
        """Make the choices from here on independent of how many the earlier rounds took."""
        self._choices = number << 32


def in_order(items: Iterable[T]) -> list[T]:
    if isinstance(items, Set) and not isinstance(items, type({}.keys())):
        raise TypeError(
            "a set has another order in each process, so make it a list with sorted(items)"
        )
    return list(items)


class Game(ABC):
    """The base class of your own game. A subclass is a game, and an instance one play-through.

    Set `player_counts`, and write `__init__`, `to_move`, `legal_moves`, `play`, `view` and
    `scores`. The other methods are optional. The docstring of the subclass explains the game in
    reports.

    The referee makes an instance as `MyGame(chance, players, **options)`, and copies it with
    `copy.deepcopy`. Take all luck from `chance`, so that the game can be replayed.
    """

    player_counts: ClassVar[Sequence[int]]
    """The numbers of players that the game allows. The first is the default."""
    name: ClassVar[str] = ""
    """The game's name. By default it comes from the class: `KuhnPoker` is "kuhn-poker"."""
    version: ClassVar[str] = ""
    """The game's version, which must not change within a tournament. By default a source hash."""
    options: ClassVar[Mapping[str, bool | int | float | str]] = {}
    """The game's options with their defaults. Each is a keyword argument of `__init__`."""
    ranked_by: ClassVar[RankedBy | None] = None
    """Whether "wins" or "score" ranks the bots.

    By default the game's scores decide: it is "score", unless they only tell win, draw and loss.
    """
    sides: Sequence[int] | None = None
    """For each seat, the side that it plays for. By default each plays for itself."""
    has_secrets: bool = True
    """Whether anything is hidden from a seat, moves included. True rules out a random opening."""
    most_moves: int = 10_000
    """The number of moves at which a game is stopped, and scored as it stands."""

    @abstractmethod
    def to_move(self) -> int:
        """Return the seat whose turn it is, counted from 0."""

    @abstractmethod
    def legal_moves(self) -> Iterable[Any]:
        """Return the moves of the seat to move in a fixed order, or none once the game is over.

        A move may be any object. Bots see its `str()`, which must differ from that of the others.
        """

    @abstractmethod
    def play(self, move: Any) -> None:
        """Make a move for the seat whose turn it is.

        Args:
            move: One of the objects that `legal_moves` returned.
        """

    @abstractmethod
    def view(self, seat: int) -> Mapping[str, Any]:
        """Return all that a seat may know, as data that JSON can hold.

        Args:
            seat: The seat, counted from 0. It may be any seat, at any moment of the game.
        """

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """Return, for each seat, its side's score at the end of the game. The highest wins."""

    def announce(self, move: Any) -> str | None:
        """Return what all seats see of a move, or None if they see nothing.

        By default they see its text, unless the game `has_secrets`.

        Args:
            move: The move that is about to be made.
        """
        return None if self.has_secrets else str(move)

    def picture(self, seat: int | None) -> str | None:
        """Return the table as text for people, or None to have the views shown instead.

        Args:
            seat: The seat that looks at the table, or None for a picture that shows everything.
        """
        return None

    def message(self, seat: int) -> bytes:
        """Return a seat's view as a serialised message of the game's own, for bots on gRPC.

        Args:
            seat: The seat, counted from 0.
        """
        return b""

    def sample(self, seat: int, view: Mapping[str, Any]) -> None:
        """Change this new game into a position that agrees with a view, for `turn.sample_state`.

        Draw what the seat cannot see from the game's `Chance`.

        Args:
            seat: The seat that is to move.
            view: What `view(seat)` must return afterwards.

        Raises:
            NotImplementedError: The game does not define this method.
        """
        raise NotImplementedError
