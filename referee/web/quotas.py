"""What an entry may do just now."""

from __future__ import annotations

from datetime import timedelta
from functools import cached_property
from http import HTTPStatus

from django.db.models import Sum
from django.utils import timezone

from referee.contest.entries.storage import EntryState
from referee.contest.ladder.field import Field
from referee.units import counted
from referee.web.models import Contest, Entry, Final, Upload
from referee.web.refusals import RequestRefused
from referee.web.rendering import when

_DAY = timedelta(days=1)


class Quotas:
    """An entry's limits over the last 24 hours. Each `require` method raises RequestRefused."""

    def __init__(self, contest: Contest, entry: Entry, field: Field) -> None:
        self._contest = contest
        self._entry = entry
        self._field = field
        own = entry.uploads_a_day
        self.uploads_a_day = contest.uploads_a_day if own is None else own
        since = timezone.now() - _DAY
        self._uploads = entry.uploads.filter(made__gt=since).exclude(state=Upload.State.FAILED)
        self._challenges = entry.challenges.filter(made__gt=since).exclude(taken=True, block=None)

    @cached_property
    def uploads_left(self) -> int:
        return max(0, self.uploads_a_day - self._uploads.count())

    @property
    def challenges_left(self) -> int:
        return max(0, self._contest.challenges_a_day - self._challenges.count())

    @property
    def obstacle(self) -> str:
        """Return why the entry may not upload just now, or "" if it may."""
        try:
            self.require_upload()
        except RequestRefused as refused:
            return str(refused)
        return ""

    def require_in_play(self) -> None:
        entrant = self._field.entrants.get(self._entry.name)
        if entrant and entrant.state is EntryState.WITHDRAWN:
            raise RequestRefused("The organiser has withdrawn this entry.")
        if Final.current().started:
            raise RequestRefused("The final has started, so the ladder is closed.")

    def require_open(self) -> None:
        """Refuse a change of the playing version if the entry is out of play or it is too late."""
        self.require_in_play()
        deadline = self._entry.deadline(self._contest)
        if deadline and timezone.now() > deadline:
            raise RequestRefused(f"The deadline was {when(deadline)}. The organiser can extend it.")

    def require_upload(self) -> None:
        self.require_open()
        if self._entry.uploads.filter(state__in=Upload.PENDING).exists():
            raise RequestRefused(
                "An upload of this entry is still being checked. Wait for its verdict."
            )
        if not self.uploads_left:
            times = self._uploads.order_by("-made").values_list("made", flat=True)
            message = f"This entry may make {counted(self.uploads_a_day, 'upload')} a day."
            if self.uploads_a_day:
                message += f" The next is allowed at {when(times[self.uploads_a_day - 1] + _DAY)}."
            raise RequestRefused(message, HTTPStatus.TOO_MANY_REQUESTS)
        stored = self._entry.uploads.aggregate(size=Sum("size", default=0))["size"]
        if stored >= self._contest.storage_mb * 2**20:
            full = f"This entry's versions fill its {self._contest.storage_mb:,} MB."
            raise RequestRefused(f"{full} The organiser can allow more.")

    def require_challenge(self) -> None:
        self.require_in_play()
        player = self._field.playing.get(self._entry.name)
        if not player or player in self._field.paused:
            raise RequestRefused("Unrated games need a version of yours that is playing.")
        if self._entry.challenges.filter(taken=False).exists():
            raise RequestRefused("Your last unrated games have yet to begin. Wait for those.")
        if not self.challenges_left:
            most = counted(self._contest.challenges_a_day, "time")
            message = f"An entry may ask for unrated games {most} a day."
            raise RequestRefused(message, HTTPStatus.TOO_MANY_REQUESTS)
