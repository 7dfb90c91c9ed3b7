"""Describing an outside game as text: each move, and what each seat then knows."""

from __future__ import annotations

import json
from collections.abc import Iterator

from referee.games.base import Hand
from referee.games.narration import Frame, FrameKind, Narrator, Scene, SceneLayout, who
from referee.games.outside.state import OutsideState, View

_BEGAN = "The game began"
_ENDED = "The game ended"


class OutsideNarrator(Narrator[str, View]):
    layout = SceneLayout.PLAIN
    summary = ""
    typing = "Type a move as it is listed."

    state: OutsideState

    def deal(self) -> Frame:
        return self._frame(FrameKind.DEAL, _BEGAN, **_blank(self.rules.players) | self._position())

    def play(self, move: str) -> list[Frame]:
        state, seat = self.state, self.state.seat
        state.play(move)
        told = {"move": move, "announced": state.last_announced}
        frames = [self._frame(FrameKind.MOVE, f"{who(seat)} played", **told, **self._position())]
        if state.over:
            stopped = f"The game was stopped at its cap of {state.game.most_moves:,} moves"
            caption = stopped if state.capped else _ENDED
            frames.append(self._frame(FrameKind.OUTCOME, caption, scores=state.scores))
        return frames

    def _position(self) -> Scene:
        state = self.state
        views = [
            state.picture(seat) or _as_text(state.view_of(seat))
            for seat in range(self.rules.players)
        ]
        to_move = None if state.over else state.seat
        return {"to_move": to_move, "views": views, "overview": state.picture(None)}


def frames_of_the_record(record: Hand) -> Iterator[list[Frame]]:
    """Yield the first frame and then those of each move, without the game's code."""
    scene = _blank(len(record.points))
    yield [Frame(FrameKind.DEAL, _BEGAN, scene)]
    for turn, (seat, move) in enumerate(zip(record.seats, record.moves, strict=True), start=1):
        frames = [Frame(FrameKind.MOVE, f"{who(seat)} played", scene | {"move": move})]
        if turn == len(record.moves):
            frames.append(Frame(FrameKind.OUTCOME, _ENDED, scene | {"scores": record.points}))
        yield frames


def _blank(players: int) -> Scene:
    common = {"hand": 0, "trick": 0, "scores": (0,) * players, "to_move": None, "facts": ()}
    return common | {"views": [""] * players, "overview": None, "move": None, "announced": None}


def _as_text(view: View) -> str:
    def shown(value: object) -> str:
        if isinstance(value, str):
            return f"\n{value.rstrip()}" if "\n" in value else f" {value}"
        return f" {json.dumps(value, ensure_ascii=False)}"

    return "\n".join(f"{key}:{shown(value)}" for key, value in view.items())


NARRATOR = OutsideNarrator
