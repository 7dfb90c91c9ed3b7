"""Unpacking, building and checking one submission, in a folder that is removed afterwards."""

from __future__ import annotations

import contextlib
import dataclasses
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from referee.contest.entries import inspection, likeness
from referee.contest.entries.inspection import Refusal, files_in, inspect
from referee.contest.entries.record import Accepted, Refused
from referee.contest.entries.storage import submissions_folder
from referee.contest.entries.wording import joined, one_line, storable
from referee.contest.intake.submission import Submission
from referee.contest.intake.unpacking import Found, unpack
from referee.errors import InputError, RefereeError
from referee.hosting.faults import BotFault
from referee.hosting.process import sandbox
from referee.hosting.process.build import Notify, build
from referee.hosting.process.disk_use import DiskLimit
from referee.hosting.program import manifest
from referee.hosting.program.description import Program
from referee.tools.causes import cause_of
from referee.tools.check import playing_steps
from referee.tools.starters import starter_scripts
from referee.tools.steps import Outcome, Step
from referee.tournament.file.tournament import Tournament


@dataclass(frozen=True)
class Passed:
    folder: Path
    """The bot as it was built, ready to be moved into place."""
    facts: Accepted


class Trial:
    """The unpacking, building and checking of one submission. Each step may raise Refusal."""

    def __init__(
        self,
        submission: Submission,
        plan: Tournament,
        staging: Path,
        notify: Notify,
        verbose: bool = False,
    ) -> None:
        """Unpack the submission in `staging`, which is on the file system where entries are kept.

        `notify` is told of slow builds or, if `verbose`, of every build and step.
        """
        self._verbose = verbose
        self._submission = submission
        self._plan = plan
        self._staging = staging
        self._notify = notify
        self._seconds_a_game: float | None = None
        self.found = unpack(submission, staging / "unpacked")

    def run(self) -> Passed:
        try:
            return self._try(self.found, self._staging / "first")
        except Refusal as refusal:
            if not self.found.in_doubt:
                raise
            # Only a check can tell a launcher from a helper that happens to lie at the top.
            try:
                second = unpack(self._submission, self._staging / "unpacked-again", by_name=False)
            except (Refusal, InputError):
                raise refusal from None
            remarks = (*second.remarks, f'"{self.found.in_doubt}" did not play')
            second = dataclasses.replace(second, remarks=remarks)
            return self._try(second, self._staging / "second")

    def _try(self, found: Found, place: Path) -> Passed:
        place.mkdir()
        folder = found.folder.rename(place / "bot")
        facts = Accepted(
            digest=self.found.digest,
            code_digest=likeness.code_digest(folder),
            player_digest=likeness.player_digest(folder),
        )
        remarks = [*self._submission.remarks, *found.remarks]
        try:
            program = self._program_at(folder)
            manifest.require_game(program, self._plan.rules)
            if self._is_starter(program):
                remarks.append("the starter, unchanged")
            program = self._built(program) if program.build else program
            remarks += self._check(program)
        except (Refusal, InputError) as error:
            reason = joined([str(error), *found.remarks])
            output = error.output if isinstance(error, Refusal) else ""
            # The entrant will read these, and has never seen the folder that they name.
            for name in ("bot", "built"):
                reason, output = (t.replace(f"{place / name}/", "") for t in (reason, output))
            raise Refusal(reason, output) from None
        facts.remarks, facts.seconds_a_game = list(map(one_line, remarks)), self._seconds_a_game
        return Passed(program.folder, facts)

    def _is_starter(self, program: Program) -> bool:
        starters = set(map(likeness.plain, starter_scripts(self._plan.rules)))
        named = {program.folder / word for word in (*program.command, *program.build)}
        scripts = named & {*files_in(program.folder)}
        return any(likeness.plain(script.read_bytes()) in starters for script in scripts)

    def _built(self, program: Program) -> Program:
        """Build a bot and move it, so that the check sees it as a tournament will."""
        folder = program.folder
        described = _manifest_in(folder)
        limit = DiskLimit(inspection.MOST_BYTES, inspection.MOST_FILES)
        try:
            build(program, self._notify, self._verbose, limit)
        except BotFault as fault:
            raise Refusal(cause_of(fault), fault.output) from None
        try:
            inspect(folder)
        except (Refusal, OSError) as error:
            raise Refusal(f"after its build, {error}") from None
        if _manifest_in(folder) != described:
            raise Refusal(f"its build changed its {manifest.MANIFEST}, which must stay as it is")
        return self._program_at(folder.rename(folder.with_name("built")))

    def _program_at(self, folder: Path) -> Program:
        plan, name = self._plan, self._submission.name
        program = manifest.program_at(folder, submitted=True)
        return plan.with_hidden_paths(
            dataclasses.replace(
                program, name=name, python=plan.python, sandboxed=plan.sandbox_submissions
            )
        )

    def _check(self, program: Program) -> list[str]:
        steps = []
        for step in playing_steps(program, [self._plan.rules], self._plan.limits):
            steps.append(step)
            self._seconds_a_game = step.seconds_a_game or self._seconds_a_game
            if self._verbose:
                self._notify(step.line)
        if steps[-1].outcome is Outcome.FAILED:
            raise Refusal(_summary(steps[-1]), steps[-1].output)
        return [_summary(step) for step in steps if step.outcome is Outcome.WARNING]


def refusal_for(error: Refusal | InputError, plan: Tournament) -> Refused:
    """Return what the entrant is told. Raises RefereeError if this machine is to blame instead."""
    assert plan.file
    if plan.sandbox_submissions and (obstacle := sandbox.find_obstacle()):
        raise RefereeError(f"the sandbox has stopped working: {obstacle}") from None
    entries = submissions_folder(plan.file)
    if shutil.disk_usage(entries).free < inspection.MOST_BYTES:
        raise RefereeError(f"the disk of {entries} is nearly full") from None
    output = error.output if isinstance(error, Refusal) else ""
    return Refused(reason=one_line(str(error)), output=storable(output))


def _summary(step: Step) -> str:
    return f"{step.title}: {step.detail}"


def _manifest_in(folder: Path) -> bytes | None:
    file = folder / manifest.MANIFEST
    return file.read_bytes() if file.is_file() else None


@contextlib.contextmanager
def emptied(folder: Path) -> Iterator[None]:
    remove_staging(folder)  # What a `kill -9` left.
    try:
        folder.mkdir(mode=0o700)
        yield
    finally:
        remove_staging(folder)


def remove_staging(folder: Path) -> None:
    # A build may lock its folders, or nest them deeper than shutil.rmtree can follow. In a session
    # of their own, the commands finish in spite of another Ctrl-C.
    if folder.is_dir():
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, start_new_session=True)
