"""The expert's own models of the games for several players, which play many tables at once."""

import random

import numpy as np
import pytest

from referee import sdk
from referee.sdk.zheng_fen import Kind, Rank

SET_UPS = [
    ("zheng-fen", 3, {"hands": 1}),
    ("zheng-fen", 4, {"hands": 1, "twos_in_runs": False, "last_player_gives": "cards"}),
    ("zheng-fen", 5, {"wild_jokers": "sets"}),
    ("zheng-fen", 6, {"hands": 2, "last_player_gives": "tricks"}),
    ("yukon", 3, {"hands": 1}),
    ("yukon", 4, {"hands": 1}),
    ("yukon", 5, {"hands": 1}),
]
every_set_up = pytest.mark.parametrize(("game", "players", "rules"), SET_UPS)


def but_for_suits(moves):
    if isinstance(moves[0], sdk.Card):
        return set(moves)
    specials = {Kind.MIXED_510K: Kind.SUITED_510K}
    return {
        (specials.get(m.kind, m.kind), m.rank, *(min(Rank.of(c), Rank.BJ) for c in m.cards))
        for m in moves
    }


def in_step(its, state, rng):
    """The model's one table at each move of the state's hand, and after the last."""
    cardsets = its(f"{state.rules.name.replace('-', '_')}.cardsets")
    tables = its("tricks.games").MODELS[state.rules.name].tables.behind(state.turn())
    before = state.scores
    while state.scores == before:
        tables.held = np.c_[[cardsets.set_of(state.view_of(s).hand) for s in range(len(before))]]
        yield tables
        move = rng.choice(tables.legal()[1].tolist())
        state.play(tables.named(move))
        tables.play(np.array([move]))
    yield tables


@every_set_up
def test_it_has_the_engines_turns_moves_and_result(its, game, players, rules):
    rng = random.Random(1)
    for deal in (1, 2):
        state = sdk.new_game(game, players=players, rules=rules, seed=1, deal=deal)
        for tables in in_step(its, state, rng):
            assert tables.over == any(state.scores)
            if not tables.over:
                moves = list(map(tables.named, tables.legal()[1].tolist()))
                assert tables.seat == state.seat
                assert set(moves) <= set(state.legal)
                assert but_for_suits(moves) == but_for_suits(state.legal)
        if game == "zheng-fen":
            totals = np.zeros(players), np.array(state.scores)
            gains = its("zheng_fen.tables").gains(*totals, state.over)
            assert tables.rewards()[:, 0] == pytest.approx(gains)


@pytest.mark.parametrize("players", [3, 4, 5])
def test_in_yukon_a_hand_is_worth_its_places_whatever_the_cards_promised(its, players):
    state = sdk.new_game("yukon", players=players, rules={"hands": 1}, seed=1)
    for tables in in_step(its, state, random.Random(1)):
        if not tables.over and len(state.view.played) == 40:
            view, late = state.view, tables[np.array([0])]
    rivals = [s for s, side in enumerate(state.rules.sides) if side != state.rules.sides[view.seat]]
    luck, unit = its("yukon.tables").LUCK_OF_AN_END, its("yukon.tables").UNIT
    leads = state.scores[view.seat] - np.array(state.scores)[rivals]
    assert late.worth(view, tables.rewards()) == pytest.approx(
        np.tanh(leads / luck).mean() * luck / unit
    )


@every_set_up
def test_a_table_made_from_a_view_looks_as_one_that_was_played_does(its, game, players, rules):
    """So the policy and the reader see nothing hidden, and see in a game what they learned from."""
    model = its("tricks.games").MODELS[game]
    state = sdk.new_game(game, players=players, rules=rules, seed=2)
    for number, played in enumerate(in_step(its, state, random.Random(1))):
        if number % 5 == 0 and not played.over and len(state.legal) > 1:
            made = model.tables.behind(state.turn())
            ours, theirs = (model.sight(each) for each in (made, played))
            np.testing.assert_equal(ours.choices(*made.legal()), theirs.choices(*played.legal()))
            np.testing.assert_equal(ours.clues(), theirs.clues())


@pytest.mark.parametrize("game", ["zheng-fen", "yukon"])
def test_tables_in_step_end_as_each_would_alone(its, game):
    play_out = its("tricks.tables").play_out
    rules = sdk.new_game(game, rules={"hands": 1}).rules
    tables = its("tricks.games").MODELS[game].tables.deal(rules, 6, np.random.default_rng(1))

    def firsts(turns):
        return np.flatnonzero(np.diff(turns.table, prepend=-1))

    alone = np.hstack([play_out(tables[np.array([each])], firsts) for each in range(6)])
    assert play_out(tables, firsts) == pytest.approx(alone)
    assert len({tuple(each) for each in alone.T}) > 3
