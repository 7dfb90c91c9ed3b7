"""When a game of several hands ends, for the games that are played to a target."""

from __future__ import annotations

from collections.abc import Mapping, Sequence


def length_conflicts(given: Mapping[str, object]) -> dict[str, str]:
    if "hands" in given and "target" in given:
        return {"hands": "a game ends after so many hands or at a target; set only one of the two"}
    return {}


def game_is_over(totals: Sequence[int], played: int, hands: int | None, target: int | None) -> bool:
    """Return whether the game ends after `played` hands, given one total for each side."""
    if target is None:
        return played == hands
    best = max(totals)
    return best >= target and totals.count(best) == 1
