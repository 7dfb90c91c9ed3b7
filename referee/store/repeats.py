"""Finding deals that gave the very same games, and so are no more evidence than one of them."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Container, Hashable, Iterator, Mapping
from operator import itemgetter

from referee.games.base import AnyRules
from referee.store.hands import hands_of
from referee.store.reader import Store

DealGames = Mapping[Hashable, int]
"""The numbers of a deal's games at one table, each under its seating: who sat where."""


def can_repeat(rules: AnyRules) -> bool:
    """Return whether deals can repeat each other. Those with luck differ, whatever their moves."""
    return not rules.has_luck


def repeated_games(store: Store) -> dict[int, int]:
    """Return the rated games whose deals repeat each other, each with the first of those deals."""
    tables: dict[int, dict[int, dict[Hashable, int]]] = defaultdict(lambda: defaultdict(dict))
    forfeited = set()
    rows = store.seat_rows() if can_repeat(store.rules) else ()
    for (game, table, deal), seats in itertools.groupby(rows, itemgetter(0, 1, 2)):
        bots, forfeits = zip(*map(itemgetter(5, 8), seats), strict=True)
        # All who play a deal of a solitaire are compared, as if at one table.
        tables[0 if store.rules.has_one_side else table][deal][bots] = game
        if any(forfeits):
            forfeited.add(game)
    firsts: dict[int, int] = {}
    for deals in tables.values():
        for alike in repeated_deals(store, deals, forfeited):
            games = (game for deal in alike for game in deals[deal].values())
            firsts |= dict.fromkeys(games, min(alike))
    return firsts


def repeated_deals(
    store: Store, deals: Mapping[int, DealGames], forfeited: Container[int]
) -> Iterator[list[int]]:
    """Yield each set of one table's `deals` that were seated alike and all gave the same games.

    The `forfeited` games are not compared, since a stand-in's random moves are no new evidence.
    """
    if not can_repeat(store.rules):
        return
    seated_alike: dict[frozenset[Hashable], list[int]] = defaultdict(list)
    for deal, games in deals.items():
        seated_alike[frozenset(games)].append(deal)
    for seatings, alike in seated_alike.items():
        playings = ([deals[deal][seating] for deal in alike] for seating in seatings)
        whole = [[game for game in games if game not in forfeited] for games in playings]
        if max(map(len, whole)) > 1 and all(_went_alike(store, games) for games in whole):
            yield alike


def _went_alike(store: Store, games: list[int]) -> bool:
    courses = (hands_of(store, game) for game in games)
    first = next(courses, None)
    return all(course == first for course in courses)
