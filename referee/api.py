"""Running a tournament from Python, and what a run leaves in its folder."""

from __future__ import annotations

import os
from pathlib import Path

from referee.errors import InputError
from referee.files import at_home, replacing
from referee.report.page import write_report_on
from referee.report.standings import format_standings
from referee.runner.observer import Observer
from referee.spreadsheet import for_excel
from referee.store.dataframes import Results, results_of
from referee.store.folder import STANDINGS
from referee.store.reader import open_store
from referee.tournament.file.loading import load_tournament
from referee.tournament.file.tournament import results_folder
from referee.tournament.run import run


def run_tournament(
    path: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    workers: int | None = None,
) -> Results:
    """Do what `referee tournament` does, and return the results. Warnings are logged."""
    if workers is not None and workers < 1:
        raise InputError("workers must be at least 1, or None for one a core")
    tournament = load_tournament(Path(path))
    folder = at_home(out) if out else results_folder(at_home(path))
    run(tournament, folder, Observer(), workers)
    return write_summaries(folder)


def write_summaries(folder: Path) -> Results:
    """Write the standings and the report, from one reading of the store."""
    with open_store(folder) as store:
        results = results_of(store)
        text = format_standings(results.standings, results.head_to_head, "csv")
        with replacing(folder / STANDINGS) as draft:
            draft.write_bytes(for_excel(text))
        write_report_on(store, results)
    return results
