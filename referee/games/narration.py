"""A game told as frames: what happened, and how the table looked afterwards.

The viewer, the transcript and `referee play` all draw these frames, and so need no rules.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from enum import StrEnum
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from referee.games.base import AnyRules, MoveT, State, ViewT
from referee.games.deal import Deal

T = TypeVar("T")

Scene = dict[str, Any]
"""What there is to see, as JSON can hold it. Cards are text, with spaces between them.

Every scene has `hand` and `trick` (numbers from 1, or 0 in a game without them), `scores`,
`to_move` (a seat or None) and `facts` (short remarks that anybody may know). `SceneLayout` lists
the rest.
"""


class SceneLayout(StrEnum):
    """The ways to draw a scene. Each has a function in drawing.py and a script in assets/."""

    TABLE = "table"
    """Seats around a table. For each: `held`, `played` (to this trick), `said` (a word such as
    "pass"), `drawn` and `points`. Also `dealer`, `ahead` (who is taking the trick), `led` (whose
    card the others must follow, if any), whether the trick is `taken`, and whether play goes
    `clockwise`."""
    TABLEAU = "tableau"
    """For each column `face_down` and `face_up`; the top card of each of the `foundations`; and
    the cards just `moved`."""
    PLAIN = "plain"
    """Text: the `views` of the seats, and perhaps an `overview` of everything. A move's caption
    is finished by its text, `move`, or for another seat by what was `announced` of it."""


class FrameKind(StrEnum):
    DEAL = "deal"
    MOVE = "move"
    OUTCOME = "outcome"
    """What a move brought about, such as the end of a trick."""


class Frame(NamedTuple):
    kind: FrameKind
    caption: str
    """Holds nothing secret. `{2}` stands for whoever is in seat 2, and `[7H 7S]` for cards."""
    scene: Scene
    details: tuple[str, ...] = ()
    """Further sentences like the caption, for a transcript."""


class Narrator(ABC, Generic[MoveT, ViewT]):
    """Plays one game through the engine, and tells it."""

    layout: ClassVar[SceneLayout]
    summary: ClassVar[str]
    """The game in a few sentences, for a reader who has never played it."""
    typing: ClassVar[str]
    """How a person types a move."""

    def __init__(self, rules: AnyRules, deal: Deal) -> None:
        self.rules = rules
        self.state: State[MoveT, ViewT] = rules.start(deal)
        self.scene: Scene = {}

    @abstractmethod
    def deal(self) -> Frame:
        """The frame before the first move of the hand in play."""

    @abstractmethod
    def play(self, move: MoveT) -> list[Frame]:
        """Make a move. The first frame shows the move, and any others what came of it."""

    @staticmethod
    def kind_of(view: Any, move: Any) -> str:
        """What sort of decision a move was, for summing a bot's mistakes up."""
        return "moving"

    def _frame(self, kind: FrameKind, caption: str, **changes: Any) -> Frame:
        self.scene = self.scene | changes
        return Frame(kind, caption, self.scene)

    def _with(self, key: str, seat: int, value: T) -> tuple[T, ...]:
        """The scene's values for `key`, with one seat's replaced."""
        values = self.scene[key]
        return (*values[:seat], value, *values[seat + 1 :])


AnyNarrator = Narrator[Any, Any]


def who(seat: int) -> str:
    """Stands for a seat's occupant in a caption."""
    return f"{{{seat}}}"
