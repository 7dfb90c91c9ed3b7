"""The bots of one run, each held to the version that it had at the start."""

from __future__ import annotations

import contextlib
import shlex
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

from referee.errors import InputError, RefereeError
from referee.hosting import sandbox
from referee.hosting.build import build_if_changed
from referee.hosting.contents import Contents
from referee.hosting.faults import BotFault
from referee.hosting.parcel import Parcel
from referee.hosting.program import Program
from referee.tournament import shelf
from referee.tournament.plan import Tournament

_LARGEST_SPARE_COPY = 20 * 2**20
_OUTPUT_LINES = 20


class Roster:
    """Bots run where they are. A small one is also kept in memory, in case its author edits it."""

    def __init__(self, tournament: Tournament, results: Path) -> None:
        if tournament.file:
            shelf.make_private(tournament.file)
        programs = [tournament.shielded(program, results) for program in tournament.programs]
        sandbox.require(programs)
        for program in programs:
            try:
                build_if_changed(program)
            except BotFault as fault:
                raise InputError(f'"{program.name}" {fault}{quoted(fault.output)}') from None
        self.programs = {program.name: program for program in programs}
        self.contents = {program.name: Contents(program) for program in programs}
        self._watched = {program.name for program in programs if not program.submitted}
        self._spares = {
            name: Parcel.pack(contents)
            for name, contents in self.contents.items()
            if name in self._watched and _copies_whole(contents)
        }
        self._cleanup = contextlib.ExitStack()

    def edited(self) -> Iterator[tuple[str, Path]]:
        """Bots whose files are no longer those of their version, each with one such file."""
        for name in sorted(self._watched):
            if file := self.contents[name].changed_file():
                yield name, file

    def parcels(self) -> dict[str, Parcel]:
        """Every bot packed up, to be sent to a cluster."""
        if bare := [f'"{name}"' for name, each in self.programs.items() if not each.portable]:
            raise InputError(
                f"{', '.join(bare)}: a `command` bot has no folder to send to a cluster. Put it in "
                "a folder with a bot.toml, and list it by `path`."
            )
        return {
            name: self._spares.get(name) or Parcel.pack(contents)
            for name, contents in self.contents.items()
        }

    def use_spare(self, name: str, changed: Path) -> None:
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
        self.programs[name] = self._spares[name].program_on(folder)
        self._watched.remove(name)

    def close(self) -> None:
        self._cleanup.close()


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


def quoted(output: str) -> str:
    """The end of a bot's output, set off on lines of its own."""
    lines = [line[:400] for line in output.rstrip().splitlines()[-_OUTPUT_LINES:]]
    return "\n" + textwrap.indent("\n".join(lines), "  | ", lambda _: True) if lines else ""
