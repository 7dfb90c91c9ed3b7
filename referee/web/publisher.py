"""Which moment of the ladder is shown, and the pages that have been drawn from it."""

from __future__ import annotations

import operator
import threading
from dataclasses import dataclass, replace

from pydantic import TypeAdapter, ValidationError

from referee.contest.ladder.service import Ladder
from referee.errors import InputError
from referee.files import replacing
from referee.web.models import Entry
from referee.web.public_pages import PublicPages
from referee.web.scoreboard import Bot, Moment, Scoreboard

_FROZEN = "frozen.json"


@dataclass(frozen=True)
class Freeze:
    moment: Moment
    time: float


class Publisher:
    """The public pages, which are drawn once for each moment however many people read them."""

    def __init__(self, ladder: Ladder) -> None:
        self._ladder = ladder
        self._file = ladder.folder / _FROZEN
        self._lock = threading.Lock()
        self._sources: tuple[object, ...] = (None,) * 3
        self._pages: dict[tuple[bool, bool], PublicPages] = {}
        self.freeze: Freeze | None = None
        if self._file.exists():
            try:
                self.freeze = TypeAdapter(Freeze).validate_json(self._file.read_bytes())
            except ValidationError:
                cure = "Restore it from a backup, or delete it to show the board as it is now."
                raise InputError(f"{self._file} is damaged. {cure}") from None

    def pages(self, *, aliases: bool, live: bool) -> PublicPages:
        shared = self._ladder.shared
        with self._lock:
            sources = shared.board, shared.field.playing, shared.field.paused
            if not all(map(operator.is_, sources, self._sources)):
                self._sources = sources
                self._pages = {}
            freeze = None if live else self.freeze
            key = aliases, bool(freeze)
            if key not in self._pages:
                moment = self._still_entered(freeze.moment) if freeze else self._now()
                self._pages[key] = PublicPages(self._ladder, self._scoreboard(moment, aliases))
            return self._pages[key]

    def set_freeze(self, time: float | None) -> None:
        with self._lock:
            freeze = None if time is None else Freeze(self._now(), time)
            if freeze:
                with replacing(self._file) as draft:
                    draft.write_bytes(TypeAdapter(Freeze).dump_json(freeze))
            else:
                self._file.unlink(missing_ok=True)
            self.freeze, self._pages = freeze, {}

    def _now(self) -> Moment:
        field = self._ladder.shared.field
        return Moment(
            self._ladder.shared.board, field.playing, field.house, frozenset(field.paused)
        )

    def _still_entered(self, moment: Moment) -> Moment:
        """Return a frozen moment without the entries that have been withdrawn since."""
        now = self._ladder.shared.field.playing
        playing = {entry: player for entry, player in moment.playing.items() if entry in now}
        return replace(moment, playing=playing)

    def _scoreboard(self, moment: Moment, aliases: bool) -> Scoreboard:
        entries = Entry.objects.values_list("name", "alias" if aliases else "name", "slug")
        bots = [Bot(*names) for names in entries]
        return Scoreboard(
            moment, self._ladder.shared.field, bots, self._ladder.plan.ladder.min_deals
        )
