"""How far each entry has come, for the organiser."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from django.db.models import Count, Max

from referee.contest.entries.likeness import sharing
from referee.contest.entries.storage import EntryState
from referee.contest.grading.participants import Part
from referee.contest.ladder.board import interval
from referee.contest.ladder.final import FinalResults, final_folder, final_results
from referee.contest.ladder.service import Ladder
from referee.names import natural_key
from referee.spreadsheet import csv_line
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
    OUT_OF_FINAL = "out of the final"
    NOT_IN_FINAL = "not in the final"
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
    field = ladder.shared.field
    entrants = field.entrants  # Once, as another thread may replace it.
    counts = Upload.objects.values_list("entry").annotate(Count("id"), Max("id"))
    uploads = {entry: (count, last) for entry, count, last in counts}
    latest = Upload.objects.defer("output").in_bulk([last for _, last in uploads.values()])
    codes = {name: each.accepted.code_digest for name, each in entrants.items()}
    final = Final.current()
    results = _results_of(final, ladder)

    def progress(entry: Entry) -> Progress:
        members, row = list(entry.members.all()), scoreboard.by_slug.get(entry.slug)
        count, last = uploads.get(entry.id, (0, 0))
        upload, entrant, detail = latest.get(last), entrants.get(entry.name), ""
        grades = results.grades.get(entry.name, {}) if results else {}
        if entrant and entrant.state is EntryState.WITHDRAWN:
            stage, detail = Stage.WITHDRAWN, entrant.reason or entrant.told
        elif grades.get("state") == Part.WITHDRAWN:
            stage, detail = Stage.OUT_OF_FINAL, grades["reason"]
        elif row and final.started and entry.name not in final.versions:
            stage, detail = Stage.NOT_IN_FINAL, "it was not playing when the final started"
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
    return sorted(map(progress, entries), key=lambda each: natural_key(each.entry.name))


def grades_csv(ladder: Ladder, scoreboard: Scoreboard) -> str:
    """Return the grades as CSV, with a row for each person and for each entry without people."""
    results = _results_of(Final.current(), ladder)
    of_the_final, grades = (results.figure_columns, results.grades) if results else ([], {})
    of_the_ladder = (*_LADDER, *(_LADDER_SCORE if scoreboard.moment.board.by_score else ()))
    headings = [*_PERSON, *of_the_ladder, *(f"final_{column}" for column in of_the_final), "reason"]
    lines = [csv_line(headings)]
    for each in progress_of_all(ladder, scoreboard):
        entry, row = each.entry, each.row
        shared: list[object] = [entry.name, entry.alias, each.stage.value]
        shared += [row and row.version, each.uploads]
        shared += map(_ladder_figures(row).get, of_the_ladder)
        shared += map(grades.get(entry.name, {}).get, of_the_final)
        for who in [(p.name, p.platform_id, p.username) for p in each.members] or [("",) * 3]:
            lines.append(csv_line([*who, *shared, each.detail]))
    return "".join(lines)


def _results_of(final: Final, ladder: Ladder) -> FinalResults | None:
    return final_results(final_folder(ladder.folder, final.id)) if final.has_results else None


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
