"""A ladder's jobs, kept in the site's database."""

from __future__ import annotations

import shutil
from collections.abc import Collection
from datetime import timedelta
from pathlib import Path

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from referee.contest.ladder.jobs import AnalysisJob, ChallengeJob, FinalJob, UploadJob
from referee.contest.ladder.plan import UPLOADS
from referee.web.models import ORGANISER, Challenge, Contest, Entry, Final, Person, Upload

_LEASE = timedelta(minutes=1)
_RETRY = timedelta(seconds=10)
_MOST_FAILURES = 3
_OUTPUT_CHARACTERS = 64_000
_CUT = "\n[further output was dropped]\n"


class DatabaseJobs:
    def __init__(self, folder: Path) -> None:
        self._uploads = folder.absolute() / UPLOADS

    def start_up(self) -> None:
        """Make the rows that every ladder has, and take back what the last server was doing."""
        with transaction.atomic():
            Contest.objects.get_or_create()
            if not Final.objects.exists():
                Final.objects.create()
            if not Person.objects.filter(username=ORGANISER).exists():
                organiser = Person(username=ORGANISER, name="The organiser")
                organiser.set_unusable_password()
                organiser.save()
            pending = Upload.objects.filter(state__in=Upload.PENDING)
            pending.update(state=Upload.State.WAITING, leased_until=None)
        self._uploads.mkdir(exist_ok=True)
        wanted = Upload.objects.filter(state__in=[*Upload.PENDING, Upload.State.FAILED])
        kept = {(self._uploads / file).parent for file in wanted.values_list("file", flat=True)}
        for orphan in set(self._uploads.iterdir()) - kept:
            shutil.rmtree(orphan, ignore_errors=True)

    def adopt(self, entries: Collection[str]) -> None:
        for name in set(entries) - set(Entry.objects.values_list("name", flat=True)):
            with transaction.atomic():
                Entry.named(name)

    def lease_upload(self, held: Collection[int]) -> UploadJob | None:
        """Lease the oldest upload. An entry has one at a time, so none can crowd the others out."""
        now = timezone.now()
        free = Upload.objects.filter(Q(leased_until=None) | Q(leased_until__lt=now))
        free = free.filter(state__in=Upload.PENDING).exclude(id__in=held)
        upload = free.select_related("entry").order_by("id").first()
        lease = {"state": Upload.State.CHECKING, "leased_until": now + _LEASE, "output": ""}
        if not upload or not free.filter(id=upload.id).update(**lease):
            return None
        return UploadJob(upload.id, upload.entry.name, self._uploads / upload.file, upload.version)

    def renew(self, upload: int, output: str = "") -> None:
        with transaction.atomic():
            row = Upload.objects.get(id=upload)
            row.output += output
            if len(row.output) > _OUTPUT_CHARACTERS:
                row.output = row.output[:_OUTPUT_CHARACTERS] + _CUT
            row.leased_until = timezone.now() + _LEASE
            row.save()

    def reserve_version(self, upload: int, version: int) -> None:
        Upload.objects.filter(id=upload).update(version=version)

    def accept(self, upload: int, remarks: str, size: int) -> None:
        self._close(upload, state=Upload.State.ACCEPTED, remarks=remarks, size=size)

    def refuse(self, upload: int, reason: str, output: str) -> None:
        heard = Upload.objects.get(id=upload).output
        whole = heard if output.strip() in heard else heard + output[-_OUTPUT_CHARACTERS:]
        self._close(upload, state=Upload.State.REFUSED, remarks=reason, output=whole, version=None)

    def give_back(self, upload: int) -> None:
        with transaction.atomic():
            row = Upload.objects.get(id=upload)
            row.failures += 1
            gives_up = row.failures >= _MOST_FAILURES
            row.state = Upload.State.FAILED if gives_up else Upload.State.WAITING
            row.leased_until = timezone.now() + _RETRY
            row.save()

    def challenges(self) -> list[ChallengeJob]:
        waiting = Challenge.objects.filter(taken=False).order_by("id")
        return list(map(ChallengeJob._make, waiting.values_list("id", "entry__name", "opponent")))

    def challenge_taken(self, challenge: int, block: int | None) -> None:
        Challenge.objects.filter(id=challenge).update(taken=True, block=block)

    def final(self) -> FinalJob | None:
        row = Final.current()
        if not row.started:
            return None
        plan = row.seed, row.versions, row.aliases, row.deals, row.tables
        analysis = AnalysisJob(row.analysis_seconds or 0, row.analysis_against or None)
        due = analysis if row.is_being_analysed else None
        return FinalJob(row.id, *plan, bool(row.ended), row.has_results, due)

    def final_progress(self, final: int, played: int, total: int) -> None:
        Final.objects.filter(id=final).update(played=played, total=total)

    def final_ended(self, final: int, error: str = "") -> None:
        Final.objects.filter(id=final).update(ended=timezone.now(), error=error)

    def analysis_ended(self, final: int, error: str = "") -> None:
        Final.objects.filter(id=final).update(analysis_ended=timezone.now(), analysis_error=error)

    def _close(self, upload: int, **verdict: object) -> None:
        Upload.objects.filter(id=upload).update(leased_until=None, **verdict)
        file = self._uploads / Upload.objects.get(id=upload).file
        shutil.rmtree(file.parent, ignore_errors=True)
