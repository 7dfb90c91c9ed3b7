"""A hand in play at many tables, which move in step so that one product of matrices serves all."""

from __future__ import annotations

import copy
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from network import Array, Choices

from referee import sdk

MOST_SEATS = 6


class Tables:
    """All have the same rules. Every array that they hold has the table as its last axis."""

    held: Array
    """By seat, its cards."""
    seat: Array
    """The one to move."""
    over: Array
    rules: Any

    @classmethod
    def deal(cls, rules: Any, tables: int, rng: np.random.Generator) -> Self:
        raise NotImplementedError

    @classmethod
    def behind(cls, turn: sdk.Turn[Any, Any]) -> Self:
        """One table, at which the hidden cards lie in no order that matters."""
        raise NotImplementedError

    def legal(self) -> tuple[Array, Array]:
        """The table of each legal move, in order, and the move as a number."""
        raise NotImplementedError

    def play(self, moves: Array) -> None:
        """One at each table."""
        raise NotImplementedError

    def named(self, move: int) -> Any:
        """As the SDK has it."""
        raise NotImplementedError

    def rewards(self) -> Array:
        """By seat, those that are certain by now."""
        raise NotImplementedError

    def worth(self, view: Any, rewards: Array) -> Array:
        """To the seat to move, whose view this is, of ending the hand with these rewards."""
        return np.asarray(rewards[view.seat])

    def unseen(self) -> Array:
        """The cards that the seat to move has not seen."""
        raise NotImplementedError

    def redeal(self, others: Array, rng: np.random.Generator) -> None:
        """Give the other seats these of the unseen cards, in the order of `seats`."""
        np.put_along_axis(self.held, self.seats()[1:], others, axis=0)

    def seats(self) -> Array:
        """From the one to move on."""
        return np.add.outer(np.arange(self.rules.players), self.seat) % self.rules.players

    def __len__(self) -> int:
        return len(self.seat)

    def __getitem__(self, numbers: Array) -> Self:
        """Copies of some."""
        some = copy.copy(self)
        for name, value in vars(self).items():
            if isinstance(value, np.ndarray):
                setattr(some, name, value.take(numbers, axis=-1))
        return some


class Sight:
    """Tables as features: a row for each feature, and a column for each table.

    Seats are counted from the one to move.
    """

    HOLDING_BITS: ClassVar[int]
    """A hand falls into holdings of so many bits: its cards of one rank, or of one suit."""
    SORTS: ClassVar[int]
    """Of holdings. The reader has an output for each."""
    SORT_OF_HOLDING: ClassVar[Array]
    """By a holding's place in the hand, and its bits."""

    def __init__(self, tables: Any) -> None:
        self.tables, self.seats = tables, tables.seats()
        self._places = self.seats * len(tables) + np.arange(len(tables))
        self.held, self.unseen = self.turned(tables.held), tables.unseen()

    def turned(self, by_seat: Array) -> Array:
        return by_seat.reshape(*by_seat.shape[:-2], -1).take(self._places, axis=-1)

    def choices(self, table: Array, moves: Array) -> Choices:
        return Choices(self.views().T, self.moves(table, moves).T, table)

    def outlook(self, to_come: Array) -> Array:
        """By seat, the rewards that it can expect in all, given the judge's outputs."""
        expected = self.tables.rewards()
        expected[self.seats, np.arange(len(to_come))] += to_come.T[: len(self.seats)]
        return np.asarray(expected)

    def views(self) -> Array:
        """For the policy: what the seat to move knows."""
        raise NotImplementedError

    def moves(self, table: Array, moves: Array) -> Array:
        """For the policy, with a column for each move."""
        raise NotImplementedError

    def laid_open(self) -> Array:
        """For the judge: all the hands, and how they compare."""
        raise NotImplementedError

    def clues(self) -> Array:
        """For the reader, by feature, other seat, holding and table."""
        raise NotImplementedError


class Turns(NamedTuple):
    """The tables at which the seat to move has a choice."""

    numbers: Array
    """Their places among all that began."""
    tables: Any
    table: Array
    """Of each move, counted among these."""
    moves: Array


def play_out(tables: Tables, decide: Callable[[Turns], Array | None]) -> Array:
    """Returns the rewards. `decide` picks a place in `moves` for each, or None to leave them."""
    numbers, rewards = np.arange(len(tables)), np.zeros(tables.held.shape)
    while True:
        if tables.over.any():
            ended, going = np.flatnonzero(tables.over), np.flatnonzero(~tables.over)
            rewards[:, numbers[ended]] = tables[ended].rewards()
            tables, numbers = tables[going], numbers[going]
        if not len(tables):
            return rewards
        table, moves = tables.legal()
        counts = np.bincount(table)
        chosen, free = moves[counts.cumsum() - 1], np.flatnonzero(counts > 1)
        if len(free):
            moves, table = moves[counts[table] > 1], np.arange(len(free)).repeat(counts[free])
            if (places := decide(Turns(numbers[free], tables[free], table, moves))) is None:
                forced = np.flatnonzero(counts == 1)
                tables, numbers, chosen = tables[forced], numbers[forced], chosen[forced]
            else:
                chosen[free] = moves[places]
        tables.play(chosen)
