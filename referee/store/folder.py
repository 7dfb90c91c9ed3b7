"""The files of a results folder that only sum up its store."""

import contextlib
from pathlib import Path

STANDINGS = "standings.csv"
REPORT = "report.html"
ANONYMOUS_REPORT = "report-anonymous.html"


def remove_summaries(folder: Path) -> None:
    """Remove the summaries before the store changes, as the run may die before it rewrites them."""
    for name in (STANDINGS, REPORT):
        with contextlib.suppress(OSError):
            if (file := (folder / name).resolve()).is_file():
                file.unlink()
