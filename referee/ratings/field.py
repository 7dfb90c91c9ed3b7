"""Decides which bots can be ranked, and among whom."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse.csgraph import connected_components

from referee.ratings.arrays import Flags, Ints
from referee.ratings.scale import ENOUGH_DEALS, PERFECT_GAMES
from referee.ratings.tally import Tally

UNRATED = 0
"""The group of the bots that are in no comparison."""
FAR_MORE = 4
"""A bot counts as hardly known beside bots that have over this many times its deals."""


@dataclass(frozen=True)
class Field:
    group: Ints
    """Each bot's group: the bots that comparisons connect it to. The largest group is 1."""
    hardly_known: Flags

    @classmethod
    def of(cls, tally: Tally, deals: Ints) -> Self:
        """Return the field, given the number of `deals` on which each bot was compared.

        A bot is hardly known if it has few deals, and most of its group's play was by bots with far
        more. A run of wins or of losses that is too long for luck makes it known.
        """
        group = _groups(tally)
        fellows = group[:, None] == group
        by_veterans = (fellows & (deals > FAR_MORE * deals[:, None])) @ deals
        wins, draws, losses = tally.records()
        perfect = (draws + np.minimum(wins, losses) == 0) & (deals >= PERFECT_GAMES)
        few = (deals < ENOUGH_DEALS) & ~perfect & (group != UNRATED)
        return cls(group, few & (2 * by_veterans > fellows @ deals))

    @property
    def rated(self) -> Flags:
        return np.asarray(self.group != UNRATED)

    @property
    def ranked(self) -> Flags:
        return self.rated & ~self.hardly_known


def _groups(tally: Tally) -> Ints:
    involved = abs(tally.design)
    _, component = connected_components(involved.T @ involved, directed=False)
    sizes = np.bincount(component)
    number = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    return np.where(sizes[component] > 1, number[component], UNRATED)
