"""The entrants that a tournament takes over from another, with `entrants_from` and `top`."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from referee.errors import InputError
from referee.games.base import AnyRules
from referee.hosting.program.description import Program
from referee.ratings.scale import LEVEL_DECIMALS
from referee.store.database import NoResults
from referee.store.reader import open_store
from referee.tournament.file.tournament import Tournament


def origin_of(results: Path) -> tuple[Path, AnyRules]:
    """Return the tournament file that was played into a results folder, and the stored rules."""
    with open_store(results) as store:
        file, rules = store.settings.file, store.rules
    if not file or not Path(file).is_file():
        raise InputError(
            f"the tournament file of {results} is gone. Put it back at {file}."
            if file
            else f"{results} was not played from a tournament file. Name a tournament's results."
        )
    return Path(file), rules


def entrants_of(earlier: Tournament) -> list[Program]:
    """Return a tournament's submissions or, if it has none, the bots that its file lists."""
    submitted = [program for program in earlier.programs if program.submitted]
    return submitted or [program for program in earlier.programs if not program.builtin]


def best_of(
    entrants: Sequence[Program], top: int, results: Path, seed: str | None
) -> tuple[list[Program], list[str]]:
    """Return the `top` entrants by the standings in `results`, and any doubts about the choice."""
    from referee.store.dataframes import results_of

    try:
        with open_store(results) as store:
            if seed == store.settings.seed:
                raise InputError(
                    f"the seed is that of {results}, so its deals could come up again. "
                    "Leave `seed` out, to have a new one drawn."
                )
            standings, finished = results_of(store).standings, store.settings.finished
    except NoResults:
        raise InputError(
            f"there are no standings in {results} yet. Play that tournament first. If it was "
            "played with --out, give that folder as `entrants_from`."
        ) from None
    by_name = {program.name: program for program in entrants}
    rated = standings[standings["bot"].isin(by_name) & standings["rank"].notna()]
    if rated["group"].nunique() > 1:
        raise InputError(
            f"no chain of games links all entrants in {results}, so their ratings cannot be "
            "compared. Play more tables there first."
        )
    figure = "score" if "score" in rated else "Elo"
    names, merits = rated["bot"].tolist(), rated[figure.lower()].round(LEVEL_DECIMALS).tolist()
    doubts = []
    if not finished:
        doubts.append(f"{results} is not finished, so its top {top} may still change.")
    left_out = by_name.keys() - {*names, *standings["bot"][standings["withdrawn"] != ""]}
    hardly_known = left_out & {*standings["bot"][standings["elo"].notna()]}
    for lack, bots in (("no rating", left_out - hardly_known), ("too few games", hardly_known)):
        if bots:
            doubts.append(
                f"{results} has {lack} for {', '.join(sorted(bots))}, who cannot qualify."
            )
    if len(names) < top:
        doubts.append(f"top = {top}, but only {len(names)} entrants are ranked in {results}.")
    elif merits[top - 1 : top] == merits[top : top + 1]:
        doubts.append(
            f'"{names[top - 1]}" qualifies and "{names[top]}" does not, '
            f"though their {figure} is equal."
        )
    return [by_name[name] for name in names[:top]], doubts
