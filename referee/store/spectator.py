"""A ladder's store as one reader of the site may see one of its blocks."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Collection, Mapping, Sequence

from referee.games.base import AnyRules
from referee.match.records import Note, StoredGame
from referee.store.anonymous import bare_message
from referee.store.reader import Store, StoredBot


class SpectatorStore(Store):
    """A view of a store with only one block's bots, and the words of only the reader's own."""

    def __init__(
        self, store: Store, rules: AnyRules, shown: Mapping[str, str], own: Collection[str]
    ) -> None:
        """Show each bot under its name in `shown`. The bots in `own` are the reader's."""
        super().__init__(store.folder, store._connection)
        self.rules = rules
        self._own = {shown[bot] for bot in own}
        query = "SELECT id, name FROM bots WHERE name IN (SELECT value FROM json_each(?))"
        self.bots = {
            bot: StoredBot(shown[name], "", {}, entered=True, withdrawn="")
            for bot, name in self._sql(query, [json.dumps(list(shown))])
        }

    def game(self, number: int) -> StoredGame:
        game = super().game(number)
        faults = tuple(
            fault
            if game.bots[fault.seat] in self._own
            else fault._replace(message=bare_message(fault.kind), output="")
            for fault in game.play.faults
        )
        return dataclasses.replace(game, play=game.play._replace(faults=faults))

    def _notes(self, play: int, bots: Sequence[str]) -> tuple[Note, ...]:
        return tuple(note for note in super()._notes(play, bots) if bots[note.seat] in self._own)
