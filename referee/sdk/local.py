"""Games in one process, with plain functions as players."""

from __future__ import annotations

import random
import secrets
from collections.abc import Callable, Mapping, Sequence
from operator import attrgetter

from referee.games.base import AnyState
from referee.games.deal import Deal, derive
from referee.games.registry import find_game
from referee.sdk.turn import AnyTurn, Turn, index_of


def new_game(
    game: str,
    *,
    players: int | None = None,
    rules: Mapping[str, object] = {},
    seed: int | str | None = None,
    deal: int = 1,
) -> AnyState:
    """The state before the first move. The same `seed` and `deal` give the same cards."""
    return find_game(game).create(players, rules).start(_deal(seed, deal))


def play_game(
    game: str,
    players: Sequence[Callable[[AnyTurn], object]],
    *,
    rules: Mapping[str, object] = {},
    seed: int | str | None = None,
    deal: int = 1,
) -> tuple[int, ...]:
    """Play one game with a `choose` function in each seat, and return each seat's score."""
    settled = find_game(game).create(len(players), rules)
    cards = _deal(seed, deal)
    state = settled.start(cards)
    seeds = random.Random(derive(cards.key, "turns"))
    read_view = attrgetter("view")
    while not state.over:
        legal = state.legal
        if len(legal) == 1:
            state.play(legal[0])
        else:
            # The copy keeps the view true for a player that stores its turns to read later.
            turn = Turn(settled, legal, seeds.getrandbits(64), read_view, state.copy())
            state.play(legal[index_of(turn, players[state.seat](turn))])
    return state.scores


def _deal(seed: int | str | None, number: int) -> Deal:
    return Deal.from_seed(secrets.randbits(128) if seed is None else seed, (), number)
