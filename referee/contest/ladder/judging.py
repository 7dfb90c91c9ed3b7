"""Building and checking one upload, and entering it if it passes."""

from __future__ import annotations

import dataclasses
import shutil
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from referee.config.tournament import Tournament
from referee.contest.entries import likeness, storage
from referee.contest.entries.inspection import MOST_BYTES, Refusal, files_in
from referee.contest.entries.record import Accepted, EntryRecord, Refused, read_record, write_record
from referee.contest.entries.wording import joined, one_line, storable
from referee.contest.intake.hand_in import hand_in_at
from referee.contest.intake.trial import Trial, emptied
from referee.contest.ladder.jobs import Jobs, UploadJob
from referee.errors import InputError, RefereeError
from referee.hosting.process import sandbox
from referee.hosting.process.build import BUILD_SECONDS
from referee.workers.child import Child

STAGING = ".upload-"
"""How the folders begin in which uploads are tried, among the entries."""
_LONGEST_SECONDS = 4 * BUILD_SECONDS
_RENEWAL_SECONDS = 10
_SAME_CODE = "it is the same code as that version, and so has its games and its rating"


def judge(job: UploadJob, plan: Tournament, jobs: Jobs, child: Child) -> Callable[[], None]:
    """Returns what announces the verdict. Raises if the server, and not the upload, has failed."""
    assert plan.file
    home = storage.home_of(plan.file, job.entry)
    if job.version and (home / f"v{job.version}").is_dir():  # The server was killed just then.
        storage.make_current(home, job.entry, job.version)
        return _acceptance(job, jobs, home / f"v{job.version}")

    began = renewed = monotonic()

    def pulse() -> None:
        nonlocal renewed
        if monotonic() - began > _LONGEST_SECONDS:
            raise RefereeError("its check never ended")
        if monotonic() - renewed > _RENEWAL_SECONDS:
            renewed = monotonic()
            jobs.renew(job.id)

    def hear(text: str) -> None:
        jobs.renew(job.id, storable(text) + "\n")

    staging = home.with_name(f"{STAGING}{job.id}")
    with emptied(staging):
        verdict = child.call(_try, job, plan, staging, hear=hear, pulse=pulse)
        with storage.locked(plan.file):
            record = read_record(home)
            record.name = job.entry
            if isinstance(verdict, Refused):
                record.refusal = verdict
                write_record(home, record)
                return lambda: jobs.refuse(job.id, verdict.reason, verdict.output)
            folder, kept = verdict
            record.refusal = None
            if same := _version_like(kept, record, home):
                write_record(home, record)
                storage.make_current(home, job.entry, same)
                jobs.reserve_version(job.id, same)
                return lambda: jobs.accept(job.id, _SAME_CODE, 0)
            version = storage.next_version(home)
            record.versions[version] = kept
            write_record(home, record)
            jobs.reserve_version(job.id, version)
            return _acceptance(job, jobs, storage.enter(plan.file, job.entry, folder).folder)


def _version_like(new: Accepted, record: EntryRecord, home: Path) -> int | None:
    """Return the entry's version with the same code: the current one, or else the first."""
    alike = [
        version
        for version, old in sorted(record.versions.items())
        if (old.player_digest == new.player_digest or old.digest == new.digest)
        and not storage.damage_to(home / f"v{version}")
    ]
    entrant = storage.entrant_at(home)
    return entrant.version if entrant and entrant.version in alike else min(alike, default=None)


def _acceptance(job: UploadJob, jobs: Jobs, folder: Path) -> Callable[[], None]:
    kept = read_record(folder.parent).versions.get(int(folder.name[1:])) or Accepted()
    size = sum(file.stat().st_size for file in files_in(folder))
    return lambda: jobs.accept(job.id, joined(kept.remarks), size)


def _try(
    job: UploadJob, plan: Tournament, staging: Path, tell: Callable[[str], None]
) -> tuple[Path, Accepted] | Refused:
    """Check an upload, in the child. If it passes, return its built folder and its record."""
    if not job.source.exists():
        raise RefereeError(f"{job.source} is gone")
    hand_in = dataclasses.replace(hand_in_at(job.source), name=job.entry)
    try:
        trial = Trial(hand_in, plan, staging, tell, verbose=True)
        player_digest = likeness.player_digest(trial.found.folder)
        passed = trial.run()
        if trial.found.in_doubt:  # Another folder of the upload may have been the one to pass.
            player_digest = trial.found.digest
        return passed.folder, Accepted(
            digest=trial.found.digest,
            code_digest=passed.code_digest,
            player_digest=player_digest,
            remarks=list(map(one_line, passed.remarks)),
            seconds_a_game=passed.seconds_a_game,
        )
    except (Refusal, InputError) as error:
        if obstacle := sandbox.find_obstacle():
            raise RefereeError(f"the sandbox has stopped working: {obstacle}") from None
        if shutil.disk_usage(staging).free < MOST_BYTES:
            raise RefereeError(f"the disk of {staging.parent} is nearly full") from None
        output = error.output if isinstance(error, Refusal) else ""
        return Refused(reason=one_line(str(error)), output=storable(output))
