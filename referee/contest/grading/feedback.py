"""Writing a private page for each entrant, and the figures to grade by."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from referee.contest.grading.feedback_analysis import AnalysisOptions, EntrantAnalysis
from referee.contest.grading.feedback_page import FeedbackPages
from referee.contest.grading.grades import GRADES, Grades, Grading, require_unedited
from referee.contest.grading.participants import participants
from referee.errors import InputError
from referee.files import expand_home
from referee.hosting.program.description import file_name
from referee.store.aliases import seed_warning
from referee.store.anonymous import open_anonymous
from referee.store.database import FILE_NAME
from referee.store.dataframes import results_of
from referee.store.reader import open_store


def write_feedback(
    folder: Path, output: Path, warn: Callable[[str], None], analyse: AnalysisOptions | None = None
) -> Grades:
    """Write the pages and grades.csv, and return the grades, which have a row for each page.

    With `analyse`, each page also names its bot's costliest decisions.
    """
    output = expand_home(output)
    # In this order, so that during a run the second holds every game that the first does.
    with open_anonymous(folder) as public, open_store(folder) as store:
        if store.is_ladder:
            raise InputError(f"{folder} holds a ladder, whose site gives feedback and grades")
        everyone = participants(store, warn)
        if not everyone:
            raise InputError(f"only built-in bots played in {folder}, so nobody is owed feedback")
        analysis = EntrantAnalysis(store, public, analyse) if analyse else None
        _prepare(output)
        if not store.settings.finished:
            warn("this tournament is not finished, so ranks and figures may still change.")
        if warning := seed_warning(store):
            warn(warning)

        results = results_of(public)
        grading = Grading(results, public.aliases)
        pages = FeedbackPages(store, public, results, grading, everyone, analysis)
        named = [(each, f"{file_name(each.name)}.html") for each in everyone]
        for participant, page in named:
            pages.write(participant, output / page)
    grades = grading.grades(named)
    grades.write(output / GRADES)
    return grades


def _prepare(output: Path) -> None:
    # There, the page of an entrant called "report" would take the report's place.
    if (output / FILE_NAME).exists():
        raise InputError(f"{output} is a folder of results. Name another with --output.")
    require_unedited(output / GRADES)
    try:
        output.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        cause = "it is a file" if output.is_file() else error.strerror
        raise InputError(f"cannot write to {output}: {cause}. Name another --output.") from None
