"""Entering strangers' bots into a tournament, each only once it has been built and checked."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from referee.authoring.check import Outcome, Step, playing_steps
from referee.config.loading import MOST_BOTS, load_tournament
from referee.config.tournament import Tournament
from referee.errors import InputError
from referee.hosting.faults import BotFault
from referee.hosting.process import sandbox
from referee.hosting.process.build import build
from referee.hosting.program import manifest
from referee.hosting.program.description import Program
from referee.submissions import storage, unpacking
from referee.submissions.inspection import Refusal, inspect
from referee.submissions.storage import submissions_folder
from referee.tomlfile import check_name, locate


@dataclass(frozen=True)
class Decision:
    source: Path
    name: str
    version: int | None = None
    """None if it was refused."""
    remarks: str = ""
    """Why it was refused, or else the warnings of its check."""
    output: str = ""


def submit(
    sources: Sequence[Path], file: Path, name: str | None = None, replace: bool = False
) -> Iterator[Decision]:
    """Judge each source in turn. One that is refused leaves no trace, and stops no other."""
    plan = load_tournament(file, to_play=False)
    assert plan.file
    if plan.sandbox_submissions:
        sandbox.require_for("submitted bots", file)
    # Another `submit` to this tournament could take the same name.
    with storage.locked(plan.file):
        intake = _Intake(plan, plan.file, replace)
        for source in sources:
            yield intake.judge(source, name)


class _Intake:
    def __init__(self, plan: Tournament, file: Path, replace: bool) -> None:
        self._plan = plan
        self._file = file
        self._replace = replace
        self._listed = {program.name for program in plan.programs if not program.submitted}
        self._entered = {entry.name for entry in storage.entries(file)}
        self._accepted: dict[str, Path] = {}
        # A checked folder is moved to its version, so it must be on the same file system.
        self._staging = submissions_folder(file) / ".submitting"

    def judge(self, source: Path, name: str | None) -> Decision:
        name = _name_of(source) if name is None else name
        try:
            name = self._free_name(name)
            with _emptied(self._staging):
                program = self._prepare(self._locate(source), name)
                warnings = self._check(program)
                entry = storage.enter(self._file, name, program.folder)
        except Refusal as refusal:
            return Decision(source, name, None, refusal.reason, refusal.output)
        except InputError as error:
            return Decision(source, name, None, str(error).replace(f"{self._staging}/bot/", ""))
        self._accepted[name] = source
        return Decision(source, name, entry.version, "; ".join(warnings))

    def _free_name(self, written: str) -> str:
        try:
            name = check_name(written)
        except ValueError as error:
            raise Refusal(f"{error}. Give it one with --name.") from None
        if name in self._listed:
            raise Refusal(f"{self._file.name} lists a bot of that name. Give another with --name.")
        if name in self._accepted:
            raise Refusal(f"{self._accepted[name]} took that name just now. Use --name.")
        if name in self._entered and not self._replace:
            raise Refusal("that name is taken. Add --replace for a new version, or use --name.")
        if len({name, *self._listed, *self._entered, *self._accepted}) > MOST_BOTS:
            raise Refusal(f"the tournament is full, with {MOST_BOTS:,} bots")
        return name

    def _locate(self, source: Path) -> Path:
        path = locate(str(source), Path.cwd())
        own = (self._file, self._staging)
        if any(each.resolve().is_relative_to(path.resolve()) for each in own):
            raise Refusal("it holds the tournament itself. Name each bot's own file or folder.")
        return path

    def _prepare(self, source: Path, name: str) -> Program:
        """Copy and build a bot, and move it, so that the check sees it as a tournament will."""
        folder = unpacking.unpack(source, self._staging / "unpacked").rename(self._staging / "bot")
        program = self._program_at(folder, name)
        manifest.require_game(program, self._plan.rules.name)
        if not program.build:
            return program
        described = _manifest_in(folder)
        try:
            build(program)
        except BotFault as fault:
            raise Refusal(fault.message, fault.output) from None
        try:
            inspect(folder)
        except (Refusal, OSError) as error:
            raise Refusal(f"after its build, {error}") from None
        if _manifest_in(folder) != described:
            raise Refusal(f"its build changed its {manifest.MANIFEST}, which must stay as it is")
        return self._program_at(folder.rename(self._staging / "built"), name)

    def _program_at(self, folder: Path, name: str) -> Program:
        plan = self._plan
        program = manifest.program_at(folder, submitted=True)
        return plan.shielded(
            dataclasses.replace(
                program, name=name, python=plan.python, sandboxed=plan.sandbox_submissions
            )
        )

    def _check(self, program: Program) -> list[str]:
        steps = list(playing_steps(program, [self._plan.rules], self._plan.limits))
        if steps[-1].outcome is Outcome.FAILED:
            raise Refusal(_summary(steps[-1]), steps[-1].output)
        return [_summary(step) for step in steps if step.outcome is Outcome.WARNING]


def _summary(step: Step) -> str:
    return f"{step.title}: {step.detail}"


def _name_of(source: Path) -> str:
    path = Path(os.path.normpath(source.absolute()))
    return path.name if os.path.isdir(path) else path.stem  # noqa: PTH112 (pathlib may raise)


def _manifest_in(folder: Path) -> bytes | None:
    file = folder / manifest.MANIFEST
    return file.read_bytes() if file.is_file() else None


@contextlib.contextmanager
def _emptied(folder: Path) -> Iterator[None]:
    _remove(folder)  # What a `kill -9` left.
    try:
        folder.mkdir(mode=0o700)
        yield
    finally:
        _remove(folder)


def _remove(folder: Path) -> None:
    # A build may lock its folders, or nest them deeper than shutil.rmtree can follow. In a session
    # of their own, the commands finish in spite of another Ctrl-C.
    if folder.is_dir():
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], stderr=subprocess.DEVNULL, start_new_session=True)
