"""What the author of a game writes against. All of it is public, and so here for good."""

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
    """All the luck of one game.

    Every game of a deal gets the same first shuffle, the same second shuffle and so on, whatever
    its moves. The same goes for its choices, which are counted apart from the shuffles.
    """

    def __init__(self, deal: Deal) -> None:
        self._deal = deal
        self._shuffles = self._choices = 0

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A new list of `items`, in a random order."""
        self._shuffles += 1
        return self._deal.shuffled(in_order(items), self._shuffles - 1)

    def choice(self, items: Iterable[T], weights: Iterable[float] | None = None) -> T:
        """One of `items`. Each is as likely as the next, or as its weight says."""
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
    """A subclass is a game, and an instance is one play-through of it.

    It is made as `MyGame(chance, players, **options)`, and copied with `copy.deepcopy`. The
    docstring of the subclass explains the game in reports.
    """

    player_counts: ClassVar[Sequence[int]]
    """How many may play. The first count is the usual one."""
    name: ClassVar[str] = ""
    """By default that of the class: `KuhnPoker` is "kuhn-poker"."""
    version: ClassVar[str] = ""
    """By default a hash of its source."""
    options: ClassVar[Mapping[str, bool | int | float | str]] = {}
    """Each with its default."""
    ranked_by: ClassVar[RankedBy | None] = None
    """What ranks the bots. By default "score", unless its scores are only win, draw and loss."""
    sides: Sequence[int] | None = None
    """For each seat, the side that it plays for. By default each plays for itself."""
    has_secrets: bool = True
    """False if every seat may see everything, moves included. True rules out a random opening."""
    most_moves: int = 10_000
    """A game that gets this long is stopped, and scored as it stands."""

    @abstractmethod
    def to_move(self) -> int:
        """The seat whose turn it is, from 0."""

    @abstractmethod
    def legal_moves(self) -> Iterable[Any]:
        """Its moves, in a fixed order, and none once the game is over. Bots see their `str()`."""

    @abstractmethod
    def play(self, move: Any) -> None:
        """Make one of the legal moves."""

    @abstractmethod
    def view(self, seat: int) -> Mapping[str, Any]:
        """All that `seat` may know, as JSON could hold it. It may be asked at any moment."""

    @abstractmethod
    def scores(self) -> Sequence[float]:
        """For each seat, its side's score at the end. The highest wins."""

    def announce(self, move: Any) -> str | None:
        """What all seats see of the move that is about to be made, if anything."""
        return None if self.has_secrets else str(move)

    def picture(self, seat: int | None) -> str | None:
        """The table as text, for people: as `seat` sees it, or with None all of it."""
        return None

    def message(self, seat: int) -> bytes:
        """The view once more, as a serialised message of the game's own, for bots on gRPC."""
        return b""

    def sample(self, seat: int, view: Mapping[str, Any]) -> None:
        """Make this new game into one in which `seat` is to move and has `view`.

        What the seat cannot see is left to chance.
        """
        raise NotImplementedError
