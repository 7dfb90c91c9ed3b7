"""The final: an ordinary tournament of frozen versions, on a seed of its own."""

from __future__ import annotations

import dataclasses
import json
import logging
from collections.abc import Callable
from pathlib import Path
from time import monotonic
from typing import Any

from referee.config.tournament import Tournament
from referee.contest.ladder.field import Field
from referee.contest.ladder.jobs import FinalJob
from referee.files import replacing
from referee.ratings.scale import shared_rank
from referee.tournament.observer import Observer

NAMED_REPORT = "report-named.html"
"""With the entries' names, but nothing that a bot said."""
FEEDBACK = "feedback"
_STANDINGS = "standings.json"


def final_folder(ladder: Path, final: int) -> Path:
    return ladder / f"final-{final}"


def final_tournament(plan: Tournament, field: Field, job: FinalJob) -> Tournament:
    entrants = [field.program(entry, version) for entry, version in job.versions.items()]
    return dataclasses.replace(
        plan,
        name=f"{plan.name or plan.rules.title}: the final",
        programs=(*plan.programs, *entrants),
        mixed=plan.mixed and len(plan.programs) + len(entrants) >= plan.rules.players,
        seed=job.seed,
        deals=job.deals,
        tables=job.tables,
        warnings=(),
    )


def final_standings(folder: Path) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = json.loads((folder / _STANDINGS).read_bytes())
    return rows


def play_final(
    tournament: Tournament,
    job: FinalJob,
    folder: Path,
    workers: int | None,
    scheduler: str | None,
    tell: Callable[[tuple[int, int] | str], None],
) -> None:
    """Play what is missing, and write every page. It tells its progress and its warnings."""
    from referee.api import write_summaries
    from referee.contest.grading.feedback import write_feedback
    from referee.report.page import write_anonymous_report, write_report_on
    from referee.report.standings import plain_rows
    from referee.results.dataframes import results_of
    from referee.results.store.anonymous import open_anonymous
    from referee.results.store.writer import open_writer
    from referee.tournament.run import run

    tournament.rules.why_unplayable()  # Loads an outside game, which a store alone never does.
    run(tournament, folder, _Relay(tell), workers, scheduler)
    with open_writer(folder) as store, store.transaction():
        store.save_settings({"aliases": dict(job.aliases)})
    results = write_summaries(folder)
    write_anonymous_report(folder, None, tell)
    with open_anonymous(folder, keep_names=True) as named:
        write_report_on(named, results_of(named), folder / NAMED_REPORT)
    # Its warnings are of entries that changed or were left out, which here is by design.
    write_feedback(folder, folder / FEEDBACK, logging.getLogger("referee").debug)
    with replacing(folder / _STANDINGS) as draft:
        rows = plain_rows(results.standings)
        # The house takes no rank, and those who are level share one, as in their grades.
        ranked = [row for row in rows if row["rank"] and row["bot"] in job.versions]
        ranks = {row["bot"]: shared_rank(row, ranked) for row in ranked}
        rows = [row | {"rank": ranks.get(row["bot"])} for row in rows]
        draft.write_text(json.dumps(rows), encoding="utf-8")


class _Relay(Observer):
    def __init__(self, tell: Callable[[tuple[int, int] | str], None]) -> None:
        self._tell = tell
        self._told = 0.0

    def progress(self, played: int, total: int) -> None:
        if monotonic() - self._told > 2 or played == total:
            self._told = monotonic()
            self._tell((played, total))

    def warn(self, text: str) -> None:
        self._tell(text)
