"""The command that ends a contest: `feedback`."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import typer

from referee.cli import terminal
from referee.cli.options import ResultsFolder, TrustedGame
from referee.report.text import printable
from referee.units import counted


def feedback(
    folder: ResultsFolder,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="Made if it does not exist.")
    ],
    trusted: TrustedGame = None,
) -> None:
    """Write a private page for each entrant, and grades.csv for the organiser."""
    from referee.cli.rules import bring_game
    from referee.contest.grading.feedback import write_feedback
    from referee.contest.grading.grades import GRADES

    bring_game(folder, trusted, terminal.warn)
    pages = counted(len(write_feedback(folder, output, terminal.warn).rows), "page")
    print(printable(f"Wrote {pages} to {output}. {output / GRADES} says whose each is."))
