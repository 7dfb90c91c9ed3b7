"""Building and checking one upload in another process, and entering it if it passes."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from referee.contest.entries import storage
from referee.contest.entries.inspection import Refusal, files_in
from referee.contest.entries.record import Accepted, Refused, read_record
from referee.contest.entries.wording import joined, storable
from referee.contest.intake.acceptance import Admission, accept, refuse
from referee.contest.intake.submission import submission_at
from referee.contest.intake.trial import Passed, Trial, emptied, refusal_for
from referee.contest.ladder.jobs import Jobs, UploadJob
from referee.errors import InputError, RefereeError
from referee.hosting.process.build import BUILD_SECONDS
from referee.runner.child import Child
from referee.tournament.file.tournament import Tournament

STAGING = ".upload-"
"""The prefix of the folders, among the entries, in which uploads are tried."""
_LONGEST_SECONDS = 4 * BUILD_SECONDS
_RENEWAL_SECONDS = 10


def judge(job: UploadJob, plan: Tournament, jobs: Jobs, child: Child) -> Callable[[], None]:
    """Judge an upload, and return a function that announces the verdict.

    It raises only if the server, and not the upload, has failed.
    """
    assert plan.file
    home = storage.home_of(plan.file, job.entry)
    if job.version and (home / f"v{job.version}").is_dir():  # The server was killed just then.
        storage.make_current(home, job.entry, job.version)
        kept = read_record(home).versions.get(job.version) or Accepted()
        return _announcement(job, jobs, home, Admission(job.version, True, kept.remarks))

    began = renewed = monotonic()

    def while_waiting() -> None:
        nonlocal renewed
        if monotonic() - began > _LONGEST_SECONDS:
            raise RefereeError("its check never ended")
        if monotonic() - renewed > _RENEWAL_SECONDS:
            renewed = monotonic()
            jobs.renew(job.id)

    def on_message(text: str) -> None:
        jobs.renew(job.id, storable(text) + "\n")

    staging = home.with_name(f"{STAGING}{job.id}")
    with emptied(staging):
        verdict = child.call(
            _try, job, plan, staging, on_message=on_message, while_waiting=while_waiting
        )
        with storage.locked(plan.file):
            if isinstance(verdict, Refused):
                refuse(plan.file, job.entry, verdict)
                return lambda: jobs.refuse(job.id, verdict.reason, verdict.output)
            reserve = functools.partial(jobs.reserve_version, job.id)
            return _announcement(job, jobs, home, accept(plan.file, job.entry, verdict, reserve))


def _announcement(
    job: UploadJob, jobs: Jobs, home: Path, admitted: Admission
) -> Callable[[], None]:
    files = files_in(home / f"v{admitted.version}") if admitted.is_new else []
    size = sum(file.stat().st_size for file in files)
    return lambda: jobs.accept(job.id, joined(admitted.remarks), size)


def _try(
    job: UploadJob, plan: Tournament, staging: Path, notify: Callable[[str], None]
) -> Passed | Refused:
    if not job.source.exists():
        raise RefereeError(f"{job.source} is gone")
    submission = dataclasses.replace(submission_at(job.source), name=job.entry)
    try:
        return Trial(submission, plan, staging, notify, verbose=True).run()
    except (Refusal, InputError) as error:
        return refusal_for(error, plan)
