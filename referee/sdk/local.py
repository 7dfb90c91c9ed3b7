"""Games in one process, with plain functions as players."""

from __future__ import annotations

import random
import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import attrgetter

from referee.games.base import AnyState
from referee.games.deal import Deal, derive
from referee.games.events import Event
from referee.games.registry import find_game
from referee.sdk.turn import AnyTurn, Memory, Turn, index_of


def new_game(
    game: str | type,
    *,
    players: int | None = None,
    rules: Mapping[str, object] = {},
    seed: int | str | None = None,
    deal: int = 1,
) -> AnyState:
    """The state before the first move. The same `seed` and `deal` give the same cards."""
    return find_game(game).create(players, rules).start(_deal(seed, deal))


def play_game(
    game: str | type,
    players: Sequence[Callable[[AnyTurn], object]],
    *,
    rules: Mapping[str, object] = {},
    seed: int | str | None = None,
    deal: int = 1,
) -> tuple[float, ...]:
    """Play one game with a `choose` function in each seat, and return each seat's score."""
    settled = find_game(game).create(len(players), rules)
    cards = _deal(seed, deal)
    state = settled.start(cards)
    seeds = random.Random(derive(cards.key, "turns"))
    read_view = attrgetter("view")
    memories: list[Memory] = [{} for _ in players]
    last_seen: list[AnyState | None] = [None] * len(players)
    while not state.over:
        legal, seat = state.legal, state.seat
        if len(legal) == 1:
            state.play(legal[0])
            continue
        # The copy keeps the view true for a player that stores its turns to read later.
        now = state.copy()
        events, last_seen[seat] = partial(_events_between, last_seen[seat], now), now
        lot, memory = seeds.getrandbits(64), memories[seat]
        turn = Turn(settled, legal, lot, read_view, now, seat, memory=memory, read_events=events)
        state.play(legal[index_of(turn, players[seat](turn))])
    return state.scores


def _events_between(earlier: AnyState | None, later: AnyState) -> tuple[Event, ...]:
    return tuple(later.events(len(earlier.events()) if earlier else 0))


def _deal(seed: int | str | None, number: int) -> Deal:
    return Deal.from_seed(secrets.randbits(128) if seed is None else seed, (), number)
