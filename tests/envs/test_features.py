import hashlib
import random

import numpy as np
import pytest

from referee import InputError, sdk
from referee.games.base import random_move
from referee.sdk.arrays import Seen
from tests.cups import Cup, builtin

pytestmark = pytest.mark.slow

SET_UPS = [
    *(("zheng-fen", players, {"hands": 2}) for players in (3, 4, 6)),
    ("zheng-fen", 5, {"target": 100, "wild_jokers": "sets", "twos_in_runs": False}),
    *(("yukon", players, {"hands": 1}) for players in (3, 4, 5)),
    ("yukon-solitaire", 1, {"stall_limit": 10}),
]
each_set_up = pytest.mark.parametrize("set_up", SET_UPS, ids=lambda each: f"{each[0]}-{each[1]}")


def turns_of(game, players, rules):
    state, rng = sdk.new_game(game, players=players, rules=rules, seed=1), random.Random(1)
    turns = []
    while not state.over:
        turns.append(state.turn())
        state.play(random_move(state, rng))
    return turns[:: max(1, len(turns) // 25)]


@each_set_up
def test_a_turn_has_the_same_features_alone_in_a_batch_and_with_other_hidden_cards(set_up):
    turns = turns_of(*set_up)
    batch = sdk.features(*turns)
    assert batch.views.dtype == batch.moves.dtype == np.float32
    for number, turn in enumerate(turns):
        rows = batch.turn == number
        assert list(batch.choice[rows]) == list(range(len(turn.legal)))
        for alone in (sdk.features(turn), sdk.features(turn.sample_state())):
            np.testing.assert_allclose(alone.views[0], batch.views[number], atol=1e-6)
            np.testing.assert_allclose(alone.moves, batch.moves[rows], atol=1e-6)
    assert len(np.unique(batch.views, axis=0)) > len(turns) / 2


@pytest.mark.parametrize(
    ("set_up", "digest"),
    [(SET_UPS[1], "3116daf0"), (SET_UPS[5], "caa9f8f4"), (SET_UPS[7], "ccb30a4b")],
)
def test_no_column_changes_its_place_or_its_meaning(set_up, digest):
    features = sdk.features(*turns_of(*set_up))
    # Sums of columns, coarsely enough that any machine's arithmetic agrees.
    sums = [np.round(7 * each.sum(axis=0, dtype=float) + 0.013) for each in features[:2]]
    assert (
        hashlib.sha256(str(np.concatenate(sums).astype(int).tolist()).encode()).hexdigest()[:8]
        == digest
    )


def shape_of(move):
    return move.kind, move.rank, sorted(str(card.rank) for card in move.cards)


def test_grouping_keeps_one_move_of_each_kind_and_ranks():
    turn = sdk.new_game("zheng-fen", players=3).rules.largest_turn()
    kept = [turn.legal[at] for at in sdk.features(turn, grouped=True).choice]
    assert {str(shape_of(move)) for move in kept} == {str(shape_of(move)) for move in turn.legal}
    assert len(kept) < len(turn.legal) / 20


@each_set_up
def test_an_open_action_is_a_legal_move_and_has_its_features(set_up):
    for turn in turns_of(*set_up):
        moves, seen, features = sdk.actions(turn), sdk.observation(turn), sdk.features(turn)
        assert list(np.flatnonzero(seen["action_mask"])) == sorted(moves)
        for action, move in moves.items():
            row = features.moves[turn.legal.index(move)]
            np.testing.assert_allclose(seen["moves"][action], row, atol=1e-6)
        if set_up[0] == "zheng-fen":
            kinds = {(move.kind, move.rank, len(move.cards)) for move in turn.legal}
            assert len(moves) == len(kinds)
        else:
            assert set(moves.values()) == set(turn.legal)


def test_turns_of_two_games_or_of_none_are_refused():
    for games in ([], ["yukon", "zheng-fen"]):
        with pytest.raises(ValueError, match="all of the same game"):
            sdk.features(*map(sdk.new_game, games))
    state = sdk.new_game("yukon")
    assert sdk.features(Seen(state.rules, state.view, ())).moves.shape[0] == 0


def test_stored_turns_come_by_bot_with_their_number_and_their_hands_points(tmp_path):
    cup = Cup(tmp_path, [builtin("random", name) for name in "ab"], rules={"hands": 2})
    results, games = cup.simulate(), {}
    for game in cup.games():
        moves = [(*move, hand["points"]) for hand in game["hands"] for move in hand["moves"]]
        games[game["game"]] = moves
    own = list(results.turns("a"))
    assert [each.outcome for each in own] == [o for *_, o in results.turns() if o.bot == "a"]
    for turn, choice, outcome in own:
        game, bot, _, _, _ = outcome
        seat, move, points = games[game][outcome.turn - 1]
        assert (bot, turn.seat, str(choice), outcome.hand_points) == ("a", seat, move, points[seat])
    assert any(each.outcome.hand_points != each.outcome.score for each in own)
    with pytest.raises(InputError, match='no bot "c"'):
        results.turns("c")
