"""Gathers seat rows into the sides that are compared, allowing for forfeits and withdrawals."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from referee.ratings.arrays import Flags, Floats, Ints, Sparse
from referee.ratings.counting import counted


@dataclass(frozen=True)
class Sides:
    """One entry per side of a contest, in the order of deal, contest and team.

    A contest is a game, or all the one-seat games of a deal. A team is a choice of bots.
    """

    bots: list[str]
    deals: pd.Index
    teams: Sparse
    """Teams by bots: the part of the side's seats that each bot holds."""
    deal: Ints
    """The number of each side's deal. Deals that repeat each other have one number."""
    copies: Ints
    """The number of deals that repeat each side's deal. Together they weigh as much as one."""
    contest: Ints
    game: Ints
    team: Ints
    standing: Floats
    """The figure by which the sides of a contest are compared, lower being better."""
    score: Floats
    forfeited: Flags
    met_withdrawn: Flags
    """Whether each side's game had a further side, which is left out for a withdrawn bot."""
    excused: Flags
    """Whether each row of the seats is left unrated because the bot's partner failed."""

    @classmethod
    def of(cls, seats: pd.DataFrame) -> Self:
        bot, bots = number_bots(seats["bot"])
        dealt, _ = pd.factorize(seats["deal"], sort=True)
        deal, deals = pd.factorize(seats["same_as" if "same_as" in seats else "deal"], sort=True)
        copies = seats["copies"].to_numpy() if "copies" in seats else np.ones(len(seats), np.int64)
        game, _ = pd.factorize(seats["game"], sort=True)
        seat_side, side_labels = pd.factorize(seats["side"], sort=True)
        _, leader, side = np.unique(
            game * len(side_labels) + seat_side, return_index=True, return_inverse=True
        )

        def any_seat(flags: Flags) -> Flags:
            return np.bincount(side[flags], minlength=len(leader)) > 0

        culprit = seats["forfeit"].to_numpy(bool)
        forfeited = any_seat(culprit)
        innocent = forfeited[side] & ~culprit
        withdrawn = seats["withdrawn"].to_numpy(bool)
        dropped, counts = any_seat(withdrawn), counted(game, seat_side, culprit, withdrawn)
        team, teams = _number_teams(side[~innocent], bot[~innocent], len(bots))

        alone = np.bincount(game[leader])[game[leader]] == 1
        place = seats["place"].to_numpy(float, na_value=np.nan)[leader]
        score = seats["score"].to_numpy(float, na_value=np.nan)[leader]
        standing = np.where(alone & ~np.isnan(score), -score, place)
        standing[forfeited] = np.inf

        deal, game = deal[leader], game[leader]
        contest = np.where(alone, -1 - dealt[leader], game)
        order = np.lexsort((team, contest, deal))
        order = order[any_seat(counts)[order]]
        return cls(
            bots=bots,
            deals=pd.Index(deals),
            teams=teams,
            deal=deal[order],
            copies=copies[leader][order],
            contest=contest[order],
            game=game[order],
            team=team[order],
            standing=standing[order],
            score=score[order],
            forfeited=forfeited[order],
            met_withdrawn=np.isin(game[order], game[dropped]),
            excused=(innocent | dropped[side]) & ~culprit & ~withdrawn,
        )


def number_bots(names: pd.Series) -> tuple[Ints, list[str]]:
    """Number the names in sorted order, whatever the order of the rows or of their categories."""
    codes, found = pd.factorize(names)
    texts = [str(name) for name in found]
    bots = sorted(texts)
    return pd.Index(bots).get_indexer(pd.Index(texts))[codes], bots


def _number_teams(side: Ints, bot: Ints, bots: int) -> tuple[Ints, Sparse]:
    """Give sides with the same bots the same number."""
    order = np.lexsort((bot, side))
    side, bot = side[order], bot[order]
    size = np.bincount(side)
    start = np.cumsum(size) - size
    # Each round tells apart the sides that agree on their first few bots and differ in the next.
    label = np.zeros(len(size), np.int64)
    for seat in range(size.max(initial=0)):
        longer = size > seat
        branch, _ = pd.factorize(label[longer] * bots + bot[start[longer] + seat], sort=True)
        label[longer] = label.max() + 1 + branch
    _, example, team = np.unique(label, return_index=True, return_inverse=True)
    parts = csr_array((1 / size[side], (side, bot)), shape=(len(size), bots))
    return team, parts[example]
