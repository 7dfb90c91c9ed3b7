"""Who is on the ladder: the entries as their folders have them, and the organiser's bots."""

from __future__ import annotations

import dataclasses
import threading
from collections.abc import Callable, Collection, Mapping
from pathlib import Path

from referee.contest.entries import storage
from referee.contest.entries.record import Refused, changing_record
from referee.contest.entries.storage import Entrant, EntryState
from referee.contest.ladder.players import Player, player_name, players_of
from referee.hosting.program import manifest
from referee.hosting.program.description import Program
from referee.tournament.file.tournament import Tournament


class Field:
    """The ladder's players, for any thread. Its mappings are replaced, and never edited."""

    def __init__(self, plan: Tournament) -> None:
        assert plan.file
        self._plan = plan
        self._file = plan.file
        self._lock = threading.Lock()
        self._read: dict[Path, tuple[int, Entrant | None]] = {}
        self.entrants: Mapping[str, Entrant] = {}
        self.playing: Mapping[str, str] = {}
        """By entry, the player that stands for it, even if that is paused."""
        self.players: Mapping[str, Player] = {}
        """Every version that any entry has had, by its name in the store."""
        self.house_players: Collection[str] = ()
        """The organiser's bots in the store, with those that no longer play."""
        self.house: Mapping[str, str] = {}
        """The player for each bot that the file lists."""
        self.paused: Mapping[str, str] = {}
        """The reason for each paused player, which may hold the bot's own words."""
        folder = storage.submissions_folder(self._file)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def home_of(self, entry: str) -> Path:
        return storage.home_of(self._file, entry)

    def refresh(self, adopt: Callable[[Collection[str]], None], changed: str = "") -> None:
        """Read the folders that have changed. New entries are given to `adopt` before they play."""
        with self._lock:
            if changed:
                self._read.pop(self.home_of(changed), None)
            homes = storage.submissions_folder(self._file).absolute().glob("[!.]*/")
            read = {home: self._reread(home) for home in homes}
            if read == self._read:
                return
            entrants = {each.name: each for _, each in read.values() if each}
            adopt(entrants.keys() - self.entrants.keys())
            changes = (each for name, each in entrants.items() if each != self.entrants.get(name))
            players = {player.name: player for each in changes for player in players_of(each)}
            self.players = {**self.players, **players}
            self._read, self.entrants = read, entrants
            self.playing = {
                name: player_name(name, each.version)
                for name, each in entrants.items()
                if each.state is EntryState.ENTERED and each.version
            }

    def program(self, entry: str, version: int) -> Program:
        """Return a version's program under the entry's name. Raises InputError if it is damaged."""
        program = manifest.program_at(self.home_of(entry) / f"v{version}", submitted=True)
        return dataclasses.replace(program, name=entry, python=self._plan.python, sandboxed=True)

    def go_back(self, entry: str, version: int) -> None:
        """Make an earlier version current, with effect from the next `refresh`."""
        with storage.locked(self._file):
            storage.make_current(self.home_of(entry), entry, version)

    def withdraw(self, entry: str, why: str, told: str = "") -> None:
        home = self.home_of(entry)
        with storage.locked(self._file):
            if not (home.exists() and storage.entrant_at(home)):
                with changing_record(home, entry) as record:
                    record.refusal = Refused(reason="nothing has been uploaded")
            if entrant := storage.entrant_at(home):
                storage.withdraw(entrant, why, told)

    def restore(self, entry: str) -> None:
        with storage.locked(self._file):
            if entrant := storage.entrant_at(self.home_of(entry)):
                storage.restore(entrant)

    def _reread(self, home: Path) -> tuple[int, Entrant | None]:
        try:
            stamp = home.stat().st_mtime_ns
        except FileNotFoundError:
            return 0, None
        known = self._read.get(home)
        return known if known and known[0] == stamp else (stamp, storage.entrant_at(home))
