"""Adds comparisons up by matchup, by bot and by pair of bots."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import diags_array

from referee.ratings.arrays import Floats, Ints, Sparse
from referee.ratings.comparisons import compare, design_of
from referee.ratings.sides import Sides


@dataclass(frozen=True)
class Tally:
    """The results of each matchup, as its first side saw them."""

    bots: list[str]
    design: Sparse
    weight: Floats
    points: Floats
    """The part of `weight` that was won."""
    wins: Floats
    draws: Floats
    losses: Floats
    experience: Floats
    """For each bot, the number of deals in which it won something, or lost something if fewer."""

    @classmethod
    def of(cls, sides: Sides) -> Self:
        matchups: list[Ints] = [np.empty(0, np.int64)]
        sums = [np.empty((5, 0))]
        deals_won, deals_lost = np.zeros((2, len(sides.bots)))
        for batch in compare(sides):
            won, drawn, lost = (1.0 * (batch.share == share) for share in (1, 0.5, 0))
            columns = (batch.weight, batch.weight * batch.share, won, drawn, lost)
            matchups.append(batch.matchups)
            sums.append(np.array([np.bincount(batch.matchup, column) for column in columns]))

            first, second = opposed(batch.design)
            wins, losses = batch.by_deal(won), batch.by_deal(lost)
            deals_won += (wins @ first + losses @ second > 0).sum(axis=0)
            deals_lost += (losses @ first + wins @ second > 0).sum(axis=0)

        distinct, matchup = np.unique(np.concatenate(matchups), return_inverse=True)
        weight, points, won, drawn, lost = (
            np.bincount(matchup, column).astype(float) for column in np.concatenate(sums, axis=1)
        )
        design = design_of(sides.teams, distinct)
        experience = np.minimum(deals_won, deals_lost)
        return cls(sides.bots, design, weight, points, won, drawn, lost, experience)

    def records(self) -> tuple[Floats, Floats, Floats]:
        """Return each bot's wins, draws and losses."""
        first, second = opposed(self.design)
        return (
            first.T @ self.wins + second.T @ self.losses,
            (first + second).T @ self.draws,
            first.T @ self.losses + second.T @ self.wins,
        )

    def head_to_head(self, order: list[int]) -> pd.DataFrame:
        """Return one row for each ordered pair of bots that met, with the bots in this order."""
        first, second = (side[:, order] for side in opposed(self.design))

        def between(counts: Floats) -> Floats:
            return np.asarray((first.T @ diags_array(counts) @ second).toarray())

        wins = between(self.wins) + between(self.losses).T
        draws = between(self.draws) + between(self.draws).T
        met = wins + draws + wins.T
        bot, opponent = np.nonzero(met)
        counts = pd.DataFrame(
            {
                "comparisons": met[bot, opponent],
                "wins": wins[bot, opponent],
                "draws": draws[bot, opponent],
                "losses": wins[opponent, bot],
            }
        )
        # A win table may hold half wins.
        table = counts if (counts % 1).any(axis=None) else counts.astype(np.int64)
        names = np.array(self.bots, object)[order]
        table.insert(0, "bot", pd.Series(names[bot], dtype=str))
        table.insert(1, "opponent", pd.Series(names[opponent], dtype=str))
        return table.assign(win_rate=(table["wins"] + table["draws"] / 2) / table["comparisons"])


def opposed(design: Sparse) -> tuple[Sparse, Sparse]:
    """Return two matrices of matchups by bots, with 1 for the bots of the first and second side."""
    return (design > 0).astype(float), (design < 0).astype(float)
