"""Warnings that games may have been played with other files than a bot has now."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from time import monotonic

from referee.hosting.program.uncounted import FileRecord, Uncounted
from referee.results.store import database
from referee.results.store.reader import StoredBot

KEY = "uncounted"
"""Of a bot's record, in the JSON that the store keeps of its program."""
_MOST_NAMES = 10
_LEAST_SECONDS_BETWEEN_SEARCHES = 2
_REST_PER_SEARCH = 100
"""So that searching takes a hundredth of the time at most."""


class Staleness:
    def __init__(self, bots: Mapping[str, Uncounted], results: Path) -> None:
        """Make this before the store is opened, which changes the time of its file."""
        self._bots = bots
        store = results / database.FILE_NAME
        self._last_run_ns = store.stat().st_mtime_ns if os.path.isfile(store) else None  # noqa: PTH113
        self._at_start = {name: files.record() for name, files in bots.items()}
        self.records: dict[str, FileRecord] = dict(self._at_start)
        """What to store: each bot's uncounted files when its version played its first game."""
        self._told: dict[str, set[Path]] = {}
        self._next_search = monotonic() + _LEAST_SECONDS_BETWEEN_SEARCHES

    def since_stored_games(
        self, reused: Iterable[StoredBot], stored: Iterable[StoredBot]
    ) -> list[str]:
        """Warnings for the `reused` versions, whose old records take their place in `records`."""
        # The files of a bot that has left were not recorded, but they are not new.
        gone = [bot for bot in stored if bot.name not in self._bots]
        former_rivals = {Path(path) for bot in gone for path in bot.program["paths"]}
        changed = {}
        for bot in reused:
            if files := self._bots.get(bot.name):
                record = bot.program.get(KEY) or files.record(self._last_run_ns)
                self.records[bot.name] = record
                changed[bot.name] = files.changed_since(record, former_rivals)
        return [
            f"{files} changed or appeared since games of {bots} were played, and those games are "
            "reused. List a file that a bot uses under its `files` to have them played again, or "
            "one that does not matter under `ignore`."
            for files, bots in _grouped(changed)
        ]

    def during_run(self, last: bool = False) -> list[str]:
        """Warnings for the first files that each bot gains, and at `last` for any others."""
        began = monotonic()
        if began < self._next_search and not last:
            return []
        changed = {}
        for name, files in self._bots.items():
            if last or name not in self._told:
                found = set(files.changed_since(self._at_start[name]))
                if new := found - self._told.get(name, set()):
                    changed[name], self._told[name] = sorted(new), found
        rest = _REST_PER_SEARCH * (monotonic() - began)
        self._next_search = began + max(rest, _LEAST_SECONDS_BETWEEN_SEARCHES)
        return [
            f"{files} changed or appeared during the run, outside the version of {bots}. Games may "
            "have been played both before and after that. List a file that a bot uses under its "
            "`files`, or one that it writes or does not use under `ignore`."
            for files, bots in _grouped(changed)
        ]


def _grouped(changed: Mapping[str, list[Path]]) -> Iterator[tuple[str, str]]:
    """Files and bots as text. Scripts in one folder share their files, and so one warning."""
    bots = defaultdict(list)
    for bot, files in changed.items():
        if files:
            bots[_some(files)].append(f'"{bot}"')
    return ((files, _some(names)) for files, names in bots.items())


def _some(things: Sequence[object]) -> str:
    more = f" and {len(things) - _MOST_NAMES} more" if len(things) > _MOST_NAMES else ""
    return ", ".join(map(str, things[:_MOST_NAMES])) + more
