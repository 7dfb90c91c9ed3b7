"""Runs a tournament from Python, and writes the summaries that a run leaves in its folder."""

from __future__ import annotations

import os
from pathlib import Path

from referee.errors import InputError
from referee.files import expand_home, replacing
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
    """Play the missing games of the tournament file at `path`, and return its results.

    This does what `referee tournament` does. The results, standings and report are kept in the
    folder `out`, or by default under `results/` beside the file. If that folder holds an earlier
    run, its games are kept. `workers` is the number of processes that play games, by default one
    for each core. Warnings go to the logger `referee`.

    Raises InputError if the file or an argument cannot be used, and RefereeError if the run cannot
    be finished.
    """
    if workers is not None and workers < 1:
        raise InputError("workers must be at least 1, or None for one a core")
    tournament = load_tournament(Path(path))
    folder = expand_home(out) if out else results_folder(expand_home(path))
    run(tournament, folder, Observer(), workers)
    return write_summaries(folder)


def write_summaries(folder: Path) -> Results:
    """Write standings.csv and report.html into a results folder, and return the results.

    All three come from one reading of the store, so they agree even while games are being added.
    """
    with open_store(folder) as store:
        results = results_of(store)
        text = format_standings(results.standings, results.head_to_head, "csv")
        with replacing(folder / STANDINGS) as draft:
            draft.write_bytes(for_excel(text))
        write_report_on(store, results)
    return results
