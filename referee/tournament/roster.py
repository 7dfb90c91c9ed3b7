"""The bots of one run, each held to the version that it had at the start."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import itertools
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from referee.contest.entries import storage
from referee.errors import InputError, RefereeError
from referee.hosting.faults import BotFault, quoted
from referee.hosting.process import sandbox
from referee.hosting.process.build import Notify, build_if_changed
from referee.hosting.program.changes import Change, how_to_ignore, in_words
from referee.hosting.program.command import entry_point
from referee.hosting.program.contents import Contents
from referee.hosting.program.description import Program
from referee.hosting.program.footprint import Footprint
from referee.hosting.program.inputs import Inputs, VariableKey
from referee.hosting.program.journal import Entry, Journal
from referee.hosting.program.snapshot import Snapshot
from referee.hosting.program.states import short_hash
from referee.hosting.program.watch import Findings, Watch, Writes
from referee.runner.work_source import ProgramsReplaced
from referee.tournament.file.tournament import Tournament
from referee.tournament.unobserved import prove_unchanged
from referee.tournament.versions import Versions

_JOURNAL = ".journal"
_MOST_SNAPSHOTS_KEPT = 64
_MOST_RESTARTS_IN_A_ROW = 5


def prepare_bots(tournament: Tournament, results: Path, notify: Notify) -> None:
    """See that they can be confined, and build them. A build may change a bot's version."""
    if tournament.file:
        storage.make_private(tournament.file)
    programs = [tournament.shielded(program, results) for program in tournament.programs]
    sandbox.require(programs)
    for program in programs:
        try:
            build_if_changed(program, notify)
        except BotFault as fault:
            raise InputError(f'"{program.name}" {fault}{quoted(fault.output)}') from None


class Roster:
    """Call `recognise`, enter the `versions` in the store, and play within `watching`."""

    def __init__(self, tournament: Tournament, results: Path) -> None:
        programs = [tournament.shielded(program, results) for program in tournament.programs]
        self.programs = {program.name: program for program in programs}
        self.versions = {program.name: Contents(program).version for program in programs}
        self._tournament = tournament
        self._key = VariableKey(results)
        rivals = set(map(entry_point, programs))
        # A submission is a folder that nobody edits, so its version says all.
        self._footprints = {
            each.name: Footprint(each, rivals, self._key) for each in programs if not each.submitted
        }
        self._inputs = {name: each.new_inputs() for name, each in self._footprints.items()}
        self._watches: dict[str, Watch] = {}
        self._tags: dict[str, str] = {}
        """The bot that each tag in the journal stands for."""
        self._unread: dict[str, list[Entry]] = defaultdict(list)
        self._writes: dict[Path | None, Writes] = defaultdict(Writes)
        """By the bots' script or folder, and under None those of all bots."""
        self._saved: dict[str, Inputs] = {}
        self._new_tags = itertools.count()
        self._restarts = 0
        self._copies = contextlib.ExitStack()

    def entries(self) -> list[tuple[str, str, dict[str, Any]]]:
        """Return each bot's name, version and program, for `enter_bots`."""
        return [
            (name, self.versions[name], dataclasses.asdict(program))
            for name, program in sorted(self.programs.items())
        ]

    def recognise(self, known: Versions, may_start_bots: bool = True) -> list[str]:
        """Give each bot the earlier version that it still is, or else a new one.

        Returns a note for each bot whose games must be played again, which says why.
        """
        notes, trial = [], self._tournament if may_start_bots else None
        for name, footprint in self._footprints.items():
            why: list[Change] = []
            for earlier in (versions := known.earlier(name)):
                if inputs := earlier.inputs:
                    changes = footprint.changes_since(inputs)
                else:
                    inputs, changes = prove_unchanged(footprint, earlier, known.folder, trial)
                if not changes:
                    self.versions[name], self._inputs[name] = earlier.version, inputs
                    break
                why = changes if earlier.is_latest or not why else why
            else:
                while any(self.versions[name] == earlier.version for earlier in versions):
                    self.versions[name] = short_hash(self.versions[name])
                if why:
                    notes.append(
                        f'"{name}" plays its games again: {in_words(why)}.'
                        + how_to_ignore(self.programs[name], why)
                    )
        return notes

    @contextlib.contextmanager
    def watching(self, known: Versions, warn: Callable[[str], None]) -> Iterator[None]:
        """Observe the bots, and keep their inputs in `known`. No bot may outlive the block."""
        self._known, self._journal = known, Journal(known.folder.absolute() / _JOURNAL)
        for name, footprint in self._footprints.items():
            own = self._writes[entry_point(footprint.program)]
            self._watches[name] = Watch(footprint, self._inputs[name], own, self._writes[None])
            self._run_as(name, footprint.program)
        with self._copies:
            self._copies.callback(self._journal.file.unlink, missing_ok=True)
            self._save()
            try:
                yield
            except KeyboardInterrupt:
                self._settle(warn)
                raise
            self._settle(warn)

    def hold_to_versions(self, warn: Callable[[str], None]) -> None:
        """Keep what the bots have used. Call it after games have ended and before they are stored.

        Raises ProgramsReplaced if those games cannot be trusted, and RefereeError if a bot has
        changed and no copy can take its place.
        """
        found = self._check()
        for name, findings in found.items():
            if findings.changed:
                self._use_spare(name, findings, warn)
            elif findings.unsteady and self._restarts >= _MOST_RESTARTS_IN_A_ROW:
                changes = [Change.of(key, "keeps changing") for key in findings.unsteady]
                raise self._stopped(name, changes)
        is_unsteady = any(findings.unsteady for findings in found.values())
        self._restarts = self._restarts + 1 if is_unsteady else 0
        if is_unsteady or any(each.changed or each.lacking for each in found.values()):
            raise ProgramsReplaced
        self._save()

    def require_portable(self) -> None:
        if bare := [f'"{name}"' for name, each in self.programs.items() if not each.portable]:
            raise InputError(
                f"{', '.join(bare)}: a `command` bot has no folder to send to a cluster. Put it in "
                "a folder with a bot.toml, and list it by `path`."
            )

    def snapshots(self) -> Callable[[Program], Snapshot]:
        """Return a function that packs a bot up for one pool on a cluster."""
        self.require_portable()
        packed = {
            program.journal: Snapshot.pack(program, self._watches[name].files_to_ship())
            for name, program in self.programs.items()
            if program.journal
        }

        def snapshot_of(program: Program) -> Snapshot:
            if not (snapshot := packed.get(program.journal)):
                return Snapshot.pack(program)
            renamed = dataclasses.replace(snapshot.program, name=program.name)
            return dataclasses.replace(snapshot, program=renamed)

        return functools.lru_cache(_MOST_SNAPSHOTS_KEPT)(snapshot_of)

    def _run_as(self, name: str, program: Program) -> None:
        """A new tag tells the bot's processes from any that ran from other files before."""
        self._tags = {tag: bot for tag, bot in self._tags.items() if bot != name}
        self._tags[tag := str(next(self._new_tags))] = name
        self._unread.pop(name, None)
        address = self._journal.address(tag) if self._footprints[name].is_observed else ""
        self.programs[name] = dataclasses.replace(program, journal=address)

    def _read_journal(self) -> None:
        for entry in self._journal.read():
            if name := self._tags.get(entry.tag):
                self._unread[name].append(entry)
                self._writes[entry_point(self._footprints[name].program)].add(entry)
                self._writes[None].add(entry)

    def _check(self) -> dict[str, Findings]:
        self._read_journal()
        for name, watch in self._watches.items():
            watch.look(self._unread.pop(name, []))
        self._read_journal()
        return {name: watch.conclude() for name, watch in self._watches.items()}

    def _save(self) -> None:
        self._key.save()
        for name, inputs in self._inputs.items():
            if inputs != self._saved.get(name):
                self._known.keep(name, self.versions[name], inputs)
                self._saved[name] = inputs.copy()

    def _settle(self, warn: Callable[[str], None]) -> None:
        self._check()
        for name, watch in self._watches.items():
            watch.settle()
            if not watch.root and (new := watch.footprint.additions_to(watch.inputs)):
                warn(
                    f'"{name}" cannot be fully observed, and since the run began {in_words(new)}. '
                    "The next run plays its games again." + how_to_ignore(self.programs[name], new)
                )
        self._save()

    def _use_spare(self, name: str, findings: Findings, warn: Callable[[str], None]) -> None:
        """From now on, run a bot from a copy of its files as they were."""
        watch, changes = self._watches[name], [*itertools.chain(*findings.changed.values())]
        if watch.root or not watch.spare.can_undo(findings.changed, watch.inputs):
            raise self._stopped(name, changes)
        scratch = tempfile.TemporaryDirectory(prefix="referee-", ignore_cleanup_errors=True)
        root = Path(self._copies.enter_context(scratch)).resolve()
        watch.move_to(root)
        self._run_as(name, watch.spare.program_under(root))
        warn(f'{in_words(changes)}. This run goes on with "{name}" as it was.')

    def _stopped(self, name: str, changes: Sequence[Change]) -> RefereeError:
        return RefereeError(
            f'"{name}" is no longer the version that began the run: {in_words(changes)}. Run the '
            "same command again to play the new version."
            + how_to_ignore(self.programs[name], changes)
        )


def cannot_start(program: Program, message: str, output: str) -> str:
    command = shlex.join(program.resolve(program.command))
    where = f"\n  command: {command}\n  run from: {program.folder}"
    return f'"{program.name}" cannot start: it {message}{where}{quoted(output)}'
