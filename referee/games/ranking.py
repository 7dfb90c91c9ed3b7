"""What a game is played for: to win, or to score as much as possible."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal

RankedBy = Literal["wins", "score"]


def ranking_shown_by(games: Iterable[Sequence[float]]) -> RankedBy:
    """Return "wins" if the seats' scores in these games tell no more than who won, else "score".

    That is so if winners all get one score and losers another, and a draw gives one between them.
    Where all seats always score alike, as in a solitaire, there may be a success and a failure.
    """
    won: set[float] = set()
    lost: set[float] = set()
    level: set[float] = set()
    for scores in games:
        best, worst = max(scores), min(scores)
        if best == worst:
            level.add(best)
        else:
            won.add(best)
            lost.update(score for score in scores if score != best)
        if len(won) > 1 or len(lost) > 1 or len(level | won | lost) > 3:
            return "score"
    if not won:
        return "wins" if len(level) <= 2 else "score"
    return "wins" if all(min(lost) <= score <= max(won) for score in level) else "score"
