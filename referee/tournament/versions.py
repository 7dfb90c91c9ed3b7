"""Where the versions of bots that have played are kept, each with its inputs."""

from __future__ import annotations

import re
from collections import defaultdict
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from referee.hosting.program.inputs import Inputs
from referee.store.reader import Store, StoredBot
from referee.store.writer import INPUTS_KEY, Writer


class EarlierVersion(NamedTuple):
    version: str
    program: dict[str, Any]
    """The bot's program, as the JSON that a store keeps of it."""
    is_latest: bool = True

    @property
    def inputs(self) -> Inputs | None:
        """The version's inputs, or None if it played before bots were observed."""
        return Inputs.from_json(self.program[INPUTS_KEY]) if INPUTS_KEY in self.program else None


class Versions(Protocol):
    @property
    def folder(self) -> Path: ...

    def earlier(self, bot: str) -> list[EarlierVersion]:
        """Return the bot's versions that have games, beginning with the one that has most."""

    def keep(self, bot: str, version: str, inputs: Inputs) -> None:
        """Store inputs. That must come before storing a game in which they were used."""


class StoredVersions:
    """The versions in a results store, which needs to be open for writing only to keep inputs."""

    def __init__(self, store: Store) -> None:
        self.folder = store.folder
        self._store = store
        self._earlier: dict[str, list[EarlierVersion]] = defaultdict(list)
        seats = store.seats_by_bot()
        bots = sorted(store.bots.items(), key=lambda row: (seats[row[0]], row[1].entered, row[0]))
        for key, bot in reversed(bots):
            # On a ladder, a block may be waiting for a player that has no game yet.
            if seats[key] or store.is_ladder:
                earlier = EarlierVersion(bot.version, bot.program, bot.entered)
                self._earlier[self._listed_name(bot)].append(earlier)

    def earlier(self, bot: str) -> list[EarlierVersion]:
        return self._earlier[bot]

    def keep(self, bot: str, version: str, inputs: Inputs) -> None:
        store = self._store
        assert isinstance(store, Writer)
        with store.transaction():
            for key, each in store.bots.items():
                if each.version == version and self._listed_name(each) == bot:
                    store.save_inputs(key, inputs.to_json())

    def _listed_name(self, bot: StoredBot) -> str:
        """Return a bot's name in the file. On a ladder, its later versions play as "mine (2)"."""
        return re.sub(r" \([0-9]+\)$", "", bot.name) if self._store.is_ladder else bot.name
