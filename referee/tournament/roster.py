"""The bots of one run, each held to the version that it had at the start."""

from __future__ import annotations

import contextlib
import dataclasses
import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from referee.config.tournament import Tournament
from referee.errors import InputError, RefereeError
from referee.hosting.faults import BotFault, quoted
from referee.hosting.process import sandbox
from referee.hosting.process.build import Tell, build_if_changed
from referee.hosting.program.contents import Contents
from referee.hosting.program.description import Program
from referee.hosting.program.snapshot import Snapshot
from referee.hosting.program.surroundings import Surroundings
from referee.hosting.program.uncounted import Uncounted
from referee.results.store.reader import Store
from referee.submissions import storage
from referee.tournament import staleness
from referee.tournament.work_source import ProgramsReplaced

_LARGEST_SPARE_COPY = 20 * 2**20


def prepare_bots(tournament: Tournament, results: Path, tell: Tell) -> None:
    """See that they can be confined, and build them. A build may change a bot's version."""
    if tournament.file:
        storage.make_private(tournament.file)
    programs = [tournament.shielded(program, results) for program in tournament.programs]
    sandbox.require(programs)
    for program in programs:
        try:
            build_if_changed(program, tell)
        except BotFault as fault:
            raise InputError(f'"{program.name}" {fault}{quoted(fault.output)}') from None


class Roster:
    """Bots run where they are. A small one is also kept in memory, in case its author edits it."""

    def __init__(self, tournament: Tournament, results: Path) -> None:
        programs = [tournament.shielded(program, results) for program in tournament.programs]
        # A sandboxed bot is shown all its files, so its code must not be able to add to them.
        self._surroundings = {
            program.name: Surroundings(program, [each for each in programs if each is not program])
            for program in programs
            if not program.sandboxed and not program.submitted
        }
        self.programs = {program.name: self._with_used_files(program) for program in programs}
        self.contents = {name: Contents(program) for name, program in self.programs.items()}
        self._watched = {program.name for program in programs if not program.submitted}
        uncounted = {name: self._uncounted(name) for name in sorted(self._watched)}
        self._staleness = staleness.Staleness(uncounted, results)
        self._spares = {
            name: Snapshot.pack(contents)
            for name, contents in self.contents.items()
            if name in self._watched and _copies_whole(contents)
        }
        self._cleanup = contextlib.ExitStack()

    @property
    def versions(self) -> dict[str, str]:
        return {name: contents.version for name, contents in self.contents.items()}

    def entries(self) -> list[tuple[str, str, dict[str, Any]]]:
        """Each bot's name, version and program, for `enter_bots`. Call `compare_with` first."""
        records = self._staleness.records
        return [
            (name, c.version, dataclasses.asdict(c.program) | {staleness.KEY: records.get(name)})
            for name, c in sorted(self.contents.items())
        ]

    def compare_with(self, store: Store) -> list[str]:
        """Warnings of files outside a bot's version that changed since its stored games."""
        versions = self.versions.items()
        played = store.bots_that_played().values()
        reused = sorted(bot for bot in played if (bot.name, bot.version) in versions)
        return self._staleness.since_stored_games(reused, store.bots.values())

    def new_files(self, last: bool = False) -> list[str]:
        """Warnings of such files that changed in this run. Most calls but the `last` do no work."""
        return self._staleness.during_run(last)

    def hold_to_versions(self, warn: Callable[[str], None]) -> None:
        """Raises ProgramsReplaced if a bot's files have changed, and a copy must take over."""
        changed = {name: self.contents[name].changed_file() for name in sorted(self._watched)}
        if edits := {name: file for name, file in changed.items() if file}:
            for name, file in edits.items():
                self._use_spare(name, file)
                warn(f'{file} has changed. This run goes on with "{name}" as it was.')
            raise ProgramsReplaced
        for warning in self.new_files():
            warn(warning)

    def snapshots(self) -> dict[Program, Snapshot]:
        """Every bot packed up, to be sent to a cluster."""
        if bare := [f'"{name}"' for name, each in self.programs.items() if not each.portable]:
            raise InputError(
                f"{', '.join(bare)}: a `command` bot has no folder to send to a cluster. Put it in "
                "a folder with a bot.toml, and list it by `path`."
            )
        return {
            self.programs[name]: self._spares.get(name) or Snapshot.pack(contents)
            for name, contents in self.contents.items()
        }

    def _use_spare(self, name: str, changed: Path) -> None:
        """From now on, run a bot from a copy of its files as they were."""
        if name not in self._spares:
            raise RefereeError(
                f'{changed} changed during the run, so "{name}" is no longer the version that '
                "began it. Run the same command again to play the new version. If the bot writes "
                "that file itself, list it under `ignore`."
            )
        scratch = tempfile.TemporaryDirectory(prefix="referee-", ignore_cleanup_errors=True)
        folder = Path(self._cleanup.enter_context(scratch))
        self._spares[name].unpack(folder)
        self.programs[name] = self._spares[name].program_in(folder)
        self._watched.remove(name)
        if around := self._surroundings.get(name):
            around.link_into(self.programs[name].folder)

    def close(self) -> None:
        self._cleanup.close()

    def _with_used_files(self, program: Program) -> Program:
        around = self._surroundings.get(program.name)
        paths = dict.fromkeys([*program.paths, *(around.used() if around else ())])
        return dataclasses.replace(program, paths=tuple(paths))

    def _uncounted(self, name: str) -> Uncounted:
        others = (program for program in self.programs.values() if program.name != name)
        rivals = {path for program in others for path in program.paths}
        return Uncounted(self.contents[name], self._surroundings.get(name), rivals)


def _copies_whole(contents: Contents) -> bool:
    """Whether a small copy would have all that the bot needs, and lead to none of the originals."""
    program = contents.program
    together = all(path.is_relative_to(program.folder) for path in program.paths)
    small = contents.size <= _LARGEST_SPARE_COPY
    return program.portable and together and small and not program.ignore


def cannot_start(program: Program, message: str, output: str) -> str:
    command = shlex.join(program.resolve(program.command))
    where = f"\n  command: {command}\n  run from: {program.folder}"
    return f'"{program.name}" cannot start: it {message}{where}{quoted(output)}'
