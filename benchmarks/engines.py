"""Random play in one process, in decisions per second: our engines and their peers.

Dealing is timed but not counted, and every move of a player is a decision, forced or not.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable
from time import perf_counter

from referee import sdk

SECONDS = 2.0


def _rate(play_one_game: Callable[[], int]) -> float:
    began, decisions = perf_counter(), 0
    while (elapsed := perf_counter() - began) < SECONDS:
        decisions += play_one_game()
    return decisions / elapsed


def referee_rate(game: str) -> float:
    choice, deals = random.Random(0).choice, itertools.count(1)
    seed = random.getrandbits(64)  # New deals in each round, so that no cache has seen them.
    solitaire = game == "yukon-solitaire"

    def play() -> int:
        state, decisions = sdk.new_game(game, seed=seed, deal=next(deals)), 0
        while not state.over:
            # Resigning would end a solitaire within a few moves.
            state.play(choice(state.legal[:-1] if solitaire else state.legal))
            decisions += 1
        return decisions

    return _rate(play)


def open_spiel_rate(name: str, shortcut: bool) -> float:
    """Cards are dealt from `chance_outcomes`, as in OpenSpiel's examples, or by a `shortcut`.

    Chance is uniform in these games, so it can also be drawn from the quicker `legal_actions`.
    """
    import pyspiel

    choice, game = random.Random(0).choice, pyspiel.load_game(name)

    def play() -> int:
        state, decisions = game.new_initial_state(), 0
        while not state.is_terminal():
            dealing = state.is_chance_node()
            if dealing and not shortcut:
                state.apply_action(choice(state.chance_outcomes())[0])
            else:
                state.apply_action(choice(state.legal_actions()))
                decisions += not dealing
        return decisions

    return _rate(play)


def rlcard_rate() -> float:
    from rlcard.games.doudizhu import Game

    choice, game = random.Random(0).choice, Game()

    def play() -> int:
        (state, _), decisions = game.init_game(), 0
        while not game.is_over():
            state, _ = game.step(choice(list(state["actions"])))
            decisions += 1
        return decisions

    return _rate(play)
