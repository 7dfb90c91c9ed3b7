"""How far each entry has come, for the organiser."""

from __future__ import annotations

import csv
import io
import json
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from django.db.models import Count, Max

from referee.contest.entries.likeness import sharing
from referee.contest.entries.storage import EntryState
from referee.contest.grading.grades import GRADES, TEXT_COLUMNS
from referee.contest.ladder.board import interval
from referee.contest.ladder.final import FEEDBACK, final_folder
from referee.contest.ladder.service import Ladder
from referee.results.spreadsheet import csv_line, inert, unguard
from referee.web.models import Entry, Final, Person, Upload
from referee.web.scoreboard import Row, Scoreboard

_PERSON = ("name", "id", "username", "entry", "alias", "state", "version", "uploads")
_LADDER = ("ladder_rank", "ladder_elo", "ladder_elo_low", "ladder_elo_high", "ladder_deals")
_LADDER_SCORE = ("ladder_score", "ladder_score_low", "ladder_score_high")


class Stage(StrEnum):
    NOT_JOINED = "not joined"
    NOT_UPLOADED = "not uploaded"
    CHECKING = "being checked"
    NOT_PASSED = "not passed"
    PAUSED = "paused"
    PLAYING = "playing"
    WITHDRAWN = "withdrawn"


class Progress(NamedTuple):
    entry: Entry
    members: list[Person]
    stage: Stage
    detail: str
    uploads: int
    latest: Upload | None
    row: Row | None
    identical_to: tuple[str, ...]


def progress_of_all(ladder: Ladder, scoreboard: Scoreboard) -> list[Progress]:
    field = ladder.desk.field
    counts = Upload.objects.values_list("entry").annotate(Count("id"), Max("id"))
    uploads = {entry: (count, last) for entry, count, last in counts}
    latest = Upload.objects.defer("output").in_bulk([last for _, last in uploads.values()])
    codes = {name: each.accepted.code_digest for name, each in field.entrants.items()}

    def progress(entry: Entry) -> Progress:
        members, row = list(entry.members.all()), scoreboard.by_slug.get(entry.slug)
        count, last = uploads.get(entry.id, (0, 0))
        upload, entrant, detail = latest.get(last), field.entrants.get(entry.name), ""
        if entrant and entrant.state is EntryState.WITHDRAWN:
            stage, detail = Stage.WITHDRAWN, entrant.reason
        elif row:
            detail = field.paused.get(row.player, "")
            stage = Stage.PAUSED if row.paused else Stage.PLAYING
        elif upload and upload.is_pending:
            stage = Stage.CHECKING
        elif upload or (entrant and entrant.versions):
            stage = Stage.NOT_PASSED
            detail = entrant.reason if entrant else ""
        else:
            joined = any(person.has_usable_password() for person in members)
            stage = Stage.NOT_UPLOADED if joined else Stage.NOT_JOINED
        twins = sharing(entry.name, codes) if entrant else ()
        return Progress(entry, members, stage, detail, count, upload, row, twins)

    entries = Entry.objects.prefetch_related("members")
    return sorted(map(progress, entries), key=lambda each: each.entry.name.casefold())


def grades_csv(ladder: Ladder, scoreboard: Scoreboard) -> str:
    """A row for each person, and one for an entry that has none."""
    final = Final.current()
    file = final_folder(ladder.folder, final.id) / FEEDBACK / GRADES
    columns, in_the_final = _final_figures(file) if final.has_results else ([], {})
    of_the_ladder = (*_LADDER, *(_LADDER_SCORE if scoreboard.moment.board.by_score else ()))
    lines = [csv_line([*_PERSON, *of_the_ladder, *(f"final_{column}" for column in columns)])]
    for each in progress_of_all(ladder, scoreboard):
        entry, row = each.entry, each.row
        shared = [entry.name, entry.alias, each.stage.value, row and row.version, each.uploads]
        figures: list[object] = [*map(_ladder_figures(row).get, of_the_ladder)]
        figures += in_the_final.get(inert(entry.name), [None] * len(columns))
        for who in [(p.name, p.platform_id, p.username) for p in each.members] or [("",) * 3]:
            lines.append(csv_line([*who, *shared, *figures]))
    return "".join(lines)


def _ladder_figures(row: Row | None) -> dict[str, float | None]:
    if not row or not (rating := row.rating):
        return {}

    def rounded(figure: float, margin: float | None, decimals: int) -> list[float | None]:
        return [
            each and round(each, decimals) for each in (figure, *interval(figure, margin or None))
        ]

    elo = rounded(rating.elo, rating.margin, 1)
    score = [] if rating.score is None else rounded(rating.score, rating.score_margin, 4)
    return dict(
        zip((*_LADDER, *_LADDER_SCORE), [row.rank, *elo, rating.deals, *score], strict=False)
    )


def _final_figures(file: Path) -> tuple[list[str], dict[str, list[object]]]:
    """The columns of figures in the final's own grades, and each entry's."""
    rows = csv.DictReader(io.StringIO(file.read_bytes().decode(), newline=""))
    columns = [column for column in rows.fieldnames or () if column not in TEXT_COLUMNS]
    return columns, {
        unguard(row["name"]): [json.loads(row[column] or "null") for column in columns]
        for row in rows
    }
