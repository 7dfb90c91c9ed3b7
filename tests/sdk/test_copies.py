"""Copying and pickling the states and turns that a bot holds."""

import copy
import pickle
import random

import pytest

from referee.games.base import random_move
from referee.games.deal import Deal
from referee.games.registry import find_game
from referee.protocol import TimeControl
from referee.protocol.questions import Questioner, for_a_file
from referee.protocol.v1.lazy_pb2 import LazyTurn
from referee.sdk.local import LocalMatch
from referee.sdk.turn import read_turn
from tests.games.outside.kuhn import kuhn

BUILT_IN = ["zheng-fen", "yukon", "yukon-solitaire"]
GAMES = [*BUILT_IN, "openspiel:connect_four"]
COPIERS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]


def from_a_state(game):
    return game.state.turn(seed=1)


def from_a_local_game(game):
    turns = []
    game.ask(lambda turn: turns.append(turn) or turn.legal[0])
    return turns[0]


def from_the_referee(game, has_events=True):
    questioner = Questioner(game.state.full_rules, game.state, b"", TimeControl())
    return read_turn(LazyTurn.FromString(for_a_file(questioner.question(1))), None, has_events)


def under_way(name):
    game = LocalMatch(find_game(name).create(), Deal(b"copies"))
    game.advance()
    game.answer(game.state.legal[0])
    game.advance()
    return game


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("copier", COPIERS[:2])
def test_a_move_in_a_copy_of_a_state_leaves_the_original_alone(name, copier):
    state, same = under_way(name).state, under_way(name).state
    twin = copier(state)
    twin.play(twin.legal[0])
    assert (state.view, state.hands()) == (same.view, same.hands()) != (twin.view, twin.hands())


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("source", [from_a_state, from_a_local_game, from_the_referee])
@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_of_a_turn_has_all_of_it_and_a_generator_of_its_own(name, source, copier):
    turn = source(under_way(name))
    turn.memory["seen"] = turn.rng.random()
    twin = copier(turn)
    for part in ("view", "legal", "rules", "seat", "events", "memory", "time_left"):
        assert getattr(twin, part) == getattr(turn, part)
    assert twin.events and twin.rng.random() == turn.rng.random()


def test_a_copy_of_a_turn_has_no_events_unless_the_bot_asked_for_them():
    with pytest.raises(RuntimeError, match="only if it asks"):
        _ = COPIERS[-1](from_the_referee(under_way("yukon"), has_events=False)).events


@pytest.mark.parametrize("name", BUILT_IN)
def test_samples_of_a_pickled_turn_follow_their_seeds(name):
    turn = from_the_referee(under_way(name))

    def played_out(seed):
        state = COPIERS[-1](turn).sample_state(seed)
        assert state.view == turn.view
        rng = random.Random(0)
        for _ in range(100):
            if not state.over:
                state.play(random_move(state, rng))
        return state.view

    assert played_out(0) == played_out(0)
    assert len({played_out(seed) for seed in range(5)}) > 2


def test_options_named_like_the_referees_own_attributes_reach_the_game_and_the_bot(tmp_path):
    names = ["start", "version", "title", "settings", "kind", "code", "sample", "parse_move"]
    changes = f"""
        options = dict.fromkeys({names}, 0)
        def __init__(self, chance, players, **given):
            super().__init__(chance, players)
            self.given = given
        def view(self, seat): return self.given
    """
    options = {name: number for number, name in enumerate(names, 1)}
    game = LocalMatch(find_game(kuhn(tmp_path, changes)).create(2, options), Deal(b""))
    holders = [game.state, from_a_state(game), from_the_referee(game), from_a_local_game(game)]
    for holder in holders:
        assert holder.view == {name: getattr(holder.rules, name) for name in names} == options
