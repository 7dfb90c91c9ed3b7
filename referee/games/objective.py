"""What a bot should aim at in a game, as far as can be told before any bot has played it."""

from __future__ import annotations

import functools
import math
import random
from statistics import fmean, pstdev

from referee.games.base import AnyRules, random_move
from referee.games.deal import Deal
from referee.games.ranking import RankedBy, ranking_shown_by

_FEWEST_GAMES, _MOST_GAMES = 8, 400
_MOST_MOVES_LISTED = 100_000
"""Beyond the fewest games, the trial ends once it has had so many legal moves to choose from."""


class Objective:
    """What a bot should aim at. What the game does not say is read from seeded random games."""

    def __init__(self, rules: AnyRules, ranked_by: RankedBy | None = None) -> None:
        """Take `ranked_by` from a tournament file, where it overrides the game's."""
        self._rules = rules
        self._declared = ranked_by or rules.ranked_by

    @property
    def ranked_by(self) -> RankedBy:
        return self._declared or ranking_shown_by(self._trial)

    @property
    def by_own_score(self) -> bool:
        """Whether a bot could widen its lead at a cost to the score that it is ranked by."""
        if self.ranked_by == "wins" or self._rules.has_one_side:
            return False
        totals = list(map(math.fsum, self._trial))
        scale = max(abs(score) for scores in self._trial for score in scores)
        return max(totals) - min(totals) > 1e-6 * scale

    def spread(self, of_lead: bool) -> float:
        """Return the standard deviation of the first side's score in a game, or of its lead."""
        return pstdev(
            first - fmean(others) if of_lead and others else first for first, *others in self._trial
        )

    @functools.cached_property
    def _trial(self) -> list[tuple[float, ...]]:
        """The score of each side in each game of the trial."""
        rules, rng, listed = self._rules, random.Random(0), 0
        games: list[tuple[float, ...]] = []
        while len(games) < (_MOST_GAMES if listed < _MOST_MOVES_LISTED else _FEWEST_GAMES):
            state = rules.start(Deal(b"stakes %d" % len(games)))
            while not state.over:
                listed += len(state.legal)
                state.play(random_move(state, rng))
            games.append(tuple(dict(zip(rules.sides, state.scores, strict=True)).values()))
        return games
