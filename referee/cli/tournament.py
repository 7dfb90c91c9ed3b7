"""`referee tournament`."""

from __future__ import annotations

import shlex
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli import terminal
from referee.cli.options import Format, Out, Workers
from referee.cli.results import show_standings
from referee.errors import InputError
from referee.files import at_home

if TYPE_CHECKING:
    from referee.tournament.plan import Tournament


def tournament(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The tournament file.")],
    out: Out = None,
    workers: Workers = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be played, and start nothing.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask cluster.")
    ] = None,
) -> None:
    """Play the games that are missing, and print the standings."""
    from referee.cli.progress import TerminalObserver
    from referee.tournament.config import load_tournament
    from referee.tournament.plan import results_folder
    from referee.tournament.run import run

    if scheduler and workers:
        raise InputError("with --scheduler the cluster decides how many workers there are")
    plan = load_tournament(file)
    folder = at_home(out or results_folder(file))
    if dry_run:
        return _print_forecast(plan, folder, workers)
    try:
        with TerminalObserver() as observer:
            run(plan, folder, observer, workers, scheduler)
    except KeyboardInterrupt:
        _after_interruption(folder)
        raise
    _conclude(folder)
    from referee.report.page import write_report

    terminal.tell(f"Results are in {folder}. To review them, open {write_report(folder)}")
    return None


def _conclude(folder: Path) -> None:
    from referee.api import write_standings
    from referee.results.tables import load_results

    results = load_results(folder)
    show_standings(results, Format.TABLE)
    write_standings(results)


def _after_interruption(folder: Path) -> None:
    from referee.results.database import NoResults

    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    terminal.tell("Interrupted. The finished games are stored.")
    terminal.tell(f"To go on, run the same command again: {shlex.join(['referee', *sys.argv[1:]])}")
    try:
        _conclude(folder)
    except NoResults:
        terminal.tell("No game had been played yet.")


def _print_forecast(plan: Tournament, folder: Path, workers: int | None) -> None:
    from referee.hosting.cores import default_workers
    from referee.tournament.forecast import forecast

    workers = workers or default_workers(plan.limits.threads)
    expected = forecast(plan, folder, workers)
    print(f"{plan.game.title}, {plan.game.players} at a table, {len(plan.programs)} bots")
    print(f"tables: {expected.tables}")
    print(f"deals per table: {plan.deals}")
    print(f"games: {expected.games}")
    print(f"workers: {workers}")
    print(f"process starts: about {expected.process_starts}")
    print(f"peak processes: at most {expected.peak_processes}")
