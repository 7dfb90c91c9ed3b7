"""Finds deals that gave the very same games, and so are no more evidence than one of them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping

from referee.games.base import AnyRules
from referee.results.store.courses import course_of
from referee.results.store.reader import Store
from referee.units import counted

DealGames = Mapping[Hashable, int]
"""The numbers of a deal's games at one table, each under its seating: who sat where."""


def can_repeat(rules: AnyRules) -> bool:
    """Return whether deals can repeat each other. Those with luck differ, whatever their moves."""
    return not rules.has_luck


def repeated_deals(
    store: Store, deals: Mapping[int, DealGames], forfeited: Iterable[int] = ()
) -> Iterator[list[int]]:
    """Yield each set of one table's `deals` that were seated alike and all gave the same games.

    The `forfeited` games are not compared, since a stand-in's random moves are no new evidence.
    """
    if not can_repeat(store.rules):
        return
    spoilt = set(forfeited)
    seated_alike: dict[frozenset[Hashable], list[int]] = defaultdict(list)
    for deal, games in deals.items():
        seated_alike[frozenset(games)].append(deal)
    for seatings, alike in seated_alike.items():
        playings = ([deals[deal][seating] for deal in alike] for seating in seatings)
        whole = [[game for game in games if game not in spoilt] for games in playings]
        if max(map(len, whole)) > 1 and all(_went_alike(store, games) for games in whole):
            yield alike


def repeats_notice(distinct: int, played: int) -> str:
    """Return the sentence that says how many of the games that were played are distinct."""
    return (
        f"This is the result of {counted(distinct, 'distinct game')}, though {played:,} were "
        "played. Where every deal of a table gave the very same games, they count once."
    )


def _went_alike(store: Store, games: list[int]) -> bool:
    courses = (course_of(store, game) for game in games)
    first = next(courses, None)
    return all(course == first for course in courses)
