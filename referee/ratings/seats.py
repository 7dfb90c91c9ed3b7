"""Rates games that are given as one row per seat."""

from __future__ import annotations

import numpy as np
import pandas as pd

from referee.ratings.arrays import Flags, Ints
from referee.ratings.fit import fit
from referee.ratings.jackknife import jackknife
from referee.ratings.sides import Sides, number_bots
from referee.ratings.standings import Ratings, tabulate
from referee.ratings.tally import Tally
from referee.ratings.uncertainty import Uncertainty

RESULT_COLUMNS = ("score", "place", "forfeit", "withdrawn")


def rate(
    seats: pd.DataFrame, *, anchor: tuple[str, float] | None = None, penalty: bool = True
) -> Ratings:
    """Rate every bot in `seats`: game, deal, side, bot, score, place, forfeit and withdrawn.

    Sides are compared by place, and games of one side by score within their deal. `anchor` pins
    one bot's Elo. Without `penalty`, a perfect score raises NoFitError.
    """
    sides = Sides.of(seats)
    tally = Tally.of(sides)
    fitted = fit(tally, penalty=penalty)

    bot, bots = number_bots(seats["bot"])
    bot_in_game = pd.factorize(seats["game"])[0] * len(bots) + bot

    def games_with(rows: Flags) -> Ints:
        return np.bincount(pd.unique(bot_in_game[rows]) % max(len(bots), 1), minlength=len(bots))

    withdrawn = games_with(seats["withdrawn"].to_numpy(bool)) > 0
    forfeits = games_with(seats["forfeit"].to_numpy(bool)) * ~withdrawn
    warnings = _forfeit_warnings(bots, forfeits) if len(tally.weight) else []
    if left_out := seats["game"][sides.excused].nunique():
        warnings.append(_partner_warning(bots, games_with(sides.excused), left_out))
    scores = pd.Series(seats["score"].to_numpy(float, na_value=np.nan))
    # These scores are a stand-in's, and would make up most of a withdrawn bot's mean.
    scores = scores.mask(seats["withdrawn"].to_numpy(bool) & seats["forfeit"].to_numpy(bool))
    return tabulate(
        Uncertainty(tally, fitted, jackknife(sides, fitted)),
        games=games_with(np.ones(len(seats), bool)),
        mean_score=scores.groupby(bot).mean().to_numpy(),
        withdrawn=withdrawn,
        anchor=anchor,
        warnings=warnings,
    )


def _forfeit_warnings(bots: list[str], forfeits: Ints) -> list[str]:
    counts = [
        f"{bot} forfeited {_games(count)}"
        for bot, count in zip(bots, forfeits, strict=True)
        if count
    ]
    return (
        [f"Forfeits count as losses and shaped the ratings: {', '.join(counts)}."] if counts else []
    )


def _partner_warning(bots: list[str], excused: Ints, games: int) -> str:
    counts = [f"{count} for {bot}" for bot, count in zip(bots, excused, strict=True) if count]
    return (
        "A bot is not rated on a game if its partner forfeited it or is withdrawn. "
        f"That leaves out {_games(games)}: {', '.join(counts)}."
    )


def _games(count: int) -> str:
    return f"{count} {'game' if count == 1 else 'games'}"
