"""What one bot process has been told of its games, so that it hears each thing once."""

from __future__ import annotations

from collections.abc import Sequence

from referee.hosting.dialogue.link import Batch
from referee.protocol.questions import Question


class SentEvents:
    """A record of what one process was sent. A restarted process gets every event again."""

    def __init__(self, wants_events: bool) -> None:
        self._wants_events = wants_events
        self._events_told: dict[bytes, int] = {}
        self._ended: list[bytes] = []

    def batch(self, turns: Sequence[Question]) -> Batch:
        if not self._wants_events:
            return Batch(turns, [()] * len(turns), self._ended)
        events = [turn.events(self._events_told.get(turn.game_id, 0)) for turn in turns]
        return Batch(turns, events, self._ended)

    def sent(self, batch: Batch, size: int) -> None:
        """Record that the first `size` turns of the batch were sent."""
        self._ended = []
        if self._wants_events:
            told = self._events_told
            for turn, events in zip(batch.turns[:size], batch.events, strict=False):
                told[turn.game_id] = told.get(turn.game_id, 0) + len(events)

    def end(self, game_id: bytes) -> None:
        self._events_told.pop(game_id, None)
        self._ended.append(game_id)
