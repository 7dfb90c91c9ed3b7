"""The files of a results folder that only sum up its store."""

import contextlib
from pathlib import Path

STANDINGS = "standings.csv"
REPORT = "report.html"
ANONYMOUS_REPORT = "report-anonymous.html"


def remove_summaries(folder: Path) -> None:
    """The store is about to change, and the run may be killed before it writes them anew."""
    for name in (STANDINGS, REPORT):
        with contextlib.suppress(OSError):
            if (file := (folder / name).resolve()).is_file():
                file.unlink()
