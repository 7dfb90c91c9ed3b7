"""Lays a fit out as standings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from referee.ratings.arrays import Flags, Floats, Ints
from referee.ratings.scale import MEAN_ELO, PERFECT_GAMES, Estimate
from referee.ratings.tally import Tally
from referee.ratings.uncertainty import Uncertainty

UNRATED = 0
"""The group of the bots that are in no comparison."""


@dataclass(frozen=True, eq=False)
class Ratings:
    table: pd.DataFrame
    """One row per bot, best first within each group. A figure that does not exist is `pd.NA`.

    The columns are rank, bot, elo, elo_low, elo_high, games, win_rate (the share of its
    comparisons that it won, a draw being half), mean_score, chance_better (than the next row),
    provisional, bound ("lower" if it won every comparison, "upper" if it lost them all, in enough
    games to rule out luck) and group.
    """
    head_to_head: pd.DataFrame
    """bot, opponent, comparisons, wins, draws, losses, win_rate: each ordered pair that met."""
    warnings: tuple[str, ...]
    _uncertainty: Uncertainty = field(repr=False)

    def difference(self, a: str, b: str) -> Estimate | None:
        """How much stronger `a` is than `b`, or None if the results cannot say."""
        return self.differences([(a, b)])[0]

    def differences(self, pairs: Sequence[tuple[str, str]]) -> list[Estimate | None]:
        bots = np.array(self._uncertainty.tally.bots, object)
        ahead, behind = (
            1.0 * (np.array([pair[side] for pair in pairs], object)[:, None] == bots)
            for side in (0, 1)
        )
        leads = self._uncertainty.leads(ahead, behind)
        known = ahead.any(axis=1) & behind.any(axis=1) & ~np.isnan(leads.margin)
        return [
            Estimate(elo, elo - margin, elo + margin) if is_known else None
            for elo, margin, is_known in zip(
                leads.elo.tolist(), leads.margin.tolist(), known, strict=True
            )
        ]


def tabulate(
    uncertainty: Uncertainty,
    *,
    games: Ints,
    mean_score: Floats,
    withdrawn: Flags,
    anchor: tuple[str, float] | None,
    warnings: Sequence[str] = (),
) -> Ratings:
    tally = uncertainty.tally
    group = _groups(tally)
    rated = group != UNRATED
    each = np.eye(len(group))

    # A rating is a lead over its group's mean, or over the anchor.
    origin = (group[:, None] == group) / np.bincount(group)[group, None]
    base = np.full(len(group), MEAN_ELO)
    if anchor is not None:
        name, pinned = anchor
        if name in tally.bots and rated[at := tally.bots.index(name)]:
            origin[group == group[at]], base[group == group[at]] = each[at], pinned
        elif rated.any():
            unpinned = f'The anchor "{name}" has no rating, so the mean is put at {MEAN_ELO:.0f}.'
            warnings = [*warnings, unpinned]
    leads = uncertainty.leads(each, origin)
    elo = np.where(rated, base + leads.elo, np.nan)
    margin = _margins(uncertainty, group, origin, leads.margin)

    # Rounding keeps arithmetic noise from ordering bots that are level.
    order = np.lexsort((-mean_score, -elo.round(5), group, ~rated, withdrawn))
    chance_better = np.full(len(group), np.nan)
    chance_better[order[:-1]] = uncertainty.leads(each[order[:-1]], each[order[1:]]).chance

    wins, draws, losses = tally.records()
    table = pd.DataFrame(
        {
            "bot": pd.Series(tally.bots, dtype=str),
            "elo": _figures(elo),
            "elo_low": _figures(elo - margin),
            "elo_high": _figures(elo + margin),
            "games": games,
            "win_rate": _figures(
                (wins + draws / 2) / np.where(rated, wins + draws + losses, np.nan)
            ),
            "mean_score": _figures(mean_score),
            "chance_better": _figures(chance_better),
            "provisional": rated & uncertainty.provisional,
            "bound": pd.Series(
                np.select(
                    [~rated | (games < PERFECT_GAMES), draws + losses == 0, wins + draws == 0],
                    ["", "lower", "upper"],
                    "",
                ),
                dtype=str,
            ),
            "group": pd.Series(group, dtype="Int64").where(rated),
        }
    )
    table = table.iloc[order].reset_index(drop=True)
    table.insert(0, "rank", (table.groupby("group").cumcount() + 1).astype("Int64"))
    return Ratings(
        table, tally.head_to_head(order.tolist()), (*_caveats(table), *warnings), uncertainty
    )


def _margins(uncertainty: Uncertainty, group: Ints, origin: Floats, margin: Floats) -> Floats:
    """Leave little-known bots out of the origin, where their error would widen every interval."""
    known = origin * ~uncertainty.little_known(group)
    # One bot alone would become an anchor, with no interval.
    rows = np.flatnonzero(((known > 0).sum(axis=1) > 1) & (known != origin).any(axis=1))
    mean = known[rows] / known[rows].sum(axis=1, keepdims=True)
    from_known = margin.copy()
    from_known[rows] = uncertainty.leads(np.eye(len(group))[rows], mean).margin
    return np.where(np.isnan(margin + from_known), margin, from_known)


def _groups(tally: Tally) -> Ints:
    """Number the sets of bots that comparisons connect from 1, the largest first."""
    involved = abs(tally.design)
    _, component = connected_components(involved.T @ involved, directed=False)
    sizes = np.bincount(component)
    number = np.argsort(np.argsort(-sizes, kind="stable")) + 1
    return np.where(sizes[component] > 1, number[component], UNRATED)


def _figures(values: Floats) -> pd.Series:
    return pd.Series(pd.arrays.FloatingArray(np.nan_to_num(values), ~np.isfinite(values)))


def _caveats(table: pd.DataFrame) -> Iterator[str]:
    groups = [_some(list(bots)) for _, bots in table.groupby("group")["bot"]]
    if len(groups) > 1:
        yield (
            f"The bots fall into {len(groups)} groups that never met, so each group is rated and "
            f"ranked apart: {_some(groups, '; ')}."
        )
    unfixed = table["bot"][table["elo"].notna() & table["elo_low"].isna()]
    if len(unfixed):
        yield (
            f"Partners changed too little to tell each one's part, so {_some(list(unfixed))} "
            "share the credit evenly with their partners and have no interval."
        )


def _some(names: list[str], separator: str = ", ", most: int = 6) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return separator.join(names[:most]) + more
