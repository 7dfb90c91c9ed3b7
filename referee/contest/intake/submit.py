"""Entering strangers' bots into a tournament, each only once it has been built and checked."""

from __future__ import annotations

import contextlib
import dataclasses
import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from referee.contest.entries import likeness, storage
from referee.contest.entries.inspection import Refusal
from referee.contest.entries.record import changing_record
from referee.contest.entries.storage import Entrant, EntryState, submissions_folder
from referee.contest.entries.wording import joined, one_line
from referee.contest.intake import naming
from referee.contest.intake.acceptance import accept, refuse
from referee.contest.intake.download import submissions_in
from referee.contest.intake.name_list import read_names
from referee.contest.intake.submission import Submission, submission_at
from referee.contest.intake.trial import Trial, emptied, refusal_for
from referee.errors import InputError
from referee.hosting.process import sandbox
from referee.tomlfile import check_name, locate
from referee.tournament.file.loading import MOST_BOTS, load_tournament
from referee.tournament.file.tournament import Tournament

_LOG = logging.getLogger("referee")


class Result(StrEnum):
    ACCEPTED = "accepted"
    UNCHANGED = "unchanged"
    """A download holds again what is already that entry's current version."""
    REFUSED = "refused"


@dataclass(frozen=True)
class Ruling:
    submission: Submission
    result: Result
    version: int | None = None
    """The number of the version, or None if the submission was refused."""
    remarks: str = ""
    """The remarks in one line, which begins with the reason if the submission was refused."""
    output: str = ""


def submit(
    sources: Sequence[Path],
    file: Path,
    name: str | None = None,
    replace: bool = False,
    *,
    each: bool = False,
    names: Path | None = None,
    warn: Callable[[str], None] = _LOG.warning,
    notify: Callable[[str], None] = _LOG.info,
    begin: Callable[[int], None] = lambda count: None,
) -> Iterator[Ruling]:
    """Judge each source, or `each` submission in it, in turn. One that is refused stops no other.

    `begin` is told how many there are, and `notify` how their builds go.
    """
    plan = load_tournament(file, to_play=False)
    assert plan.file
    if plan.sandbox_submissions:
        sandbox.require_for("submitted bots", file)
    chosen = read_names(locate(str(names), Path.cwd()), warn) if names else None
    # Another `submit` to this tournament could take the same name.
    with storage.locked(plan.file), contextlib.ExitStack() as downloads:
        intake = _Intake(plan, plan.file, replace, notify)
        submissions = []
        for source in sources:
            if each:
                submissions += downloads.enter_context(submissions_in(intake.locate(source), warn))
            else:
                submissions.append(intake.single(source, name))
        submissions = naming.with_names(submissions, chosen, intake.entrants, intake.listed, warn)
        begin(len(submissions))
        yield from map(intake.judge, submissions)


class _Intake:
    """A Refusal is the entrant's to mend, and is kept. An InputError is the organiser's."""

    def __init__(
        self, plan: Tournament, file: Path, replace: bool, notify: Callable[[str], None]
    ) -> None:
        self._plan = plan
        self._file = file
        self._replace = replace
        self._notify = notify
        self.listed = {program.name for program in plan.programs if not program.submitted}
        self.entrants = storage.entrants(file)
        self._holders = {each.name: each for each in self.entrants if storage.holds_name(each)}
        self._playing = {each.name for each in self.entrants if each.state is EntryState.ENTERED}
        self._codes = {each.name: each.accepted.code_digest for each in self.entrants}
        self._accepted: dict[str, str] = {}
        self._staging = submissions_folder(file) / ".submitting"

    def locate(self, source: Path) -> Path:
        path = locate(str(source), Path.cwd())
        own = (self._file, self._staging)
        if any(each.resolve().is_relative_to(path.resolve()) for each in own):
            raise InputError(
                f"{source} holds the tournament itself. Name a file or a folder that does not."
            )
        return path

    def single(self, source: Path, name: str | None) -> Submission:
        submission = submission_at(source)
        return dataclasses.replace(
            submission,
            name=submission.name if name is None else name,
            members=lambda: submission_at(self.locate(source)).members(),
        )

    def judge(self, submission: Submission) -> Ruling:
        digest = ""
        try:
            submission = dataclasses.replace(submission, name=self._free_name(submission))
            with emptied(self._staging):
                trial = Trial(submission, self._plan, self._staging, self._notify)
                digest = trial.found.digest
                return self._enter(submission, trial)
        except Refusal as refusal:
            refused = refusal_for(refusal, self._plan)
            refuse(self._file, submission.name, refused)
            self._remember_origin(submission, digest)
            reason, output = refused.reason, refused.output
        except InputError as error:
            reason, output = one_line(str(error)), ""
        remarks = [reason, *submission.remarks]
        if submission.name in self._playing and submission.name not in self._accepted:
            remarks.append(f"version {self._holders[submission.name].version} stays entered")
        return Ruling(submission, Result.REFUSED, None, joined(remarks), output)

    def _free_name(self, submission: Submission) -> str:
        option = "--names" if submission.from_download else "--name"
        try:
            name = check_name(submission.name)
        except ValueError as error:
            raise InputError(f"{error}. Give it one with {option}.") from None
        if name in self.listed:
            cause = f"{self._file.name} lists a bot of that name"
            raise InputError(f"{cause}. Give another with {option}.")
        if name in self._accepted:
            raise InputError(
                f"{self._accepted[name]} took that name earlier in this command. Give another "
                f"with {option}."
            )
        if name in self._holders and not self._replace and not submission.from_download:
            raise InputError("that name is taken. Add --replace for a new version, or use --name.")
        if len({name, *self.listed, *self._playing, *self._accepted}) > MOST_BOTS:
            raise InputError(f"the tournament is full, with {MOST_BOTS:,} bots")
        return name

    def _enter(self, submission: Submission, trial: Trial) -> Ruling:
        name, digest = submission.name, trial.found.digest
        is_withdrawn = storage.is_withdrawn(storage.home_of(self._file, name))
        withdrawn = ["stays withdrawn"] if is_withdrawn else []
        if submission.from_download and (holder := self._holders.get(name)):
            if _is_nothing_new(digest, holder):
                self._accepted[name] = submission.source
                with changing_record(holder.home, name) as record:
                    record.refusal = None
                self._remember_origin(submission, digest)
                return Ruling(submission, Result.UNCHANGED, holder.version, joined(withdrawn))
            if not self._replace:
                raise InputError("it differs from its entry. Add --replace for a new version.")

        passed = trial.run()
        version, _, remarks = accept(self._file, name, passed)
        self._remember_origin(submission, digest)
        self._accepted[name], self._codes[name] = submission.source, passed.facts.code_digest
        identical = likeness.identical_remark(likeness.sharing(name, self._codes))
        return Ruling(submission, Result.ACCEPTED, version, joined(remarks + identical + withdrawn))

    def _remember_origin(self, submission: Submission, digest: str) -> None:
        if submission.from_download:
            with changing_record(
                storage.home_of(self._file, submission.name), submission.name
            ) as record:
                record.platform_id = submission.platform_id or record.platform_id
                record.download_digest = digest


def _is_nothing_new(digest: str, entrant: Entrant) -> bool:
    """Return whether this is the current version, or what the last download held.

    The second counts so that an unchanged download does not undo a fix that was sent apart.
    """
    if storage.damage_to(entrant.home / f"v{entrant.version}"):
        return False
    as_last_time = digest == entrant.record.download_digest and not entrant.refusal
    return as_last_time or digest == entrant.accepted.digest
