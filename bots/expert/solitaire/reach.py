"""Chains of moves, roughly: as if a move uncovered a card without covering another."""

from __future__ import annotations

from network import Array

from solitaire.cardsets import ONLY, children, flagged, parents, union
from solitaire.layouts import Layouts


class Reach:
    """Each result is a set of face-up cards for each layout."""

    def __init__(self, layouts: Layouts) -> None:
        face_up = layouts.face_up
        self._columns = layouts.cards & face_up[:, None]
        self._beneath = ONLY[layouts.beneath] & face_up[:, None]
        self._face_up, self._loose = face_up, layouts.loose & face_up
        self._lasts, self._due = union(ONLY[layouts.last]), layouts.due

    def from_elsewhere(self, by_column: Array) -> Array:
        """The cards of each column's set that do not lie in that column."""
        return union(by_column & ~self._columns)

    def forwards(self) -> tuple[Array, ...]:
        """What one move can uncover, what five can, and the loose cards that those can move."""
        free = [self._lasts]
        for _ in range(5):
            fitting = self.from_elsewhere(children(self._columns & free[-1][:, None]))
            movable = fitting & self._face_up | self._due & free[-1]
            free.append(free[-1] | union(self._beneath * (ONLY & movable[:, None] != 0)))
        return free[1], free[5], movable & self._loose

    def backwards(self, goals: Array) -> tuple[Array, ...]:
        """What frees a goal's way in one move, what does in three, and where those could go."""
        wanted = [goals]
        for _ in range(3):
            needed = self.from_elsewhere(parents(self._columns & wanted[-1][:, None]))
            in_the_way = flagged(self._beneath & needed[:, None] != 0)
            wanted.append(wanted[-1] | in_the_way & self._loose)
        return wanted[1], wanted[3], needed & self._face_up
