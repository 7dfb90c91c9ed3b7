"""Games in one process, with plain functions as players."""

import pytest

from referee import sdk


def at_random(turn):
    return turn.rng.choice(turn.legal)


def first(turn):
    return turn.legal[0]


def test_the_same_seed_and_deal_give_the_same_cards():
    view = sdk.new_game("yukon", seed=1, deal=2).view
    assert sdk.new_game("yukon", seed=1, deal=2).view == view
    assert sdk.new_game("yukon", seed=1, deal=3).view != view
    assert sdk.new_game("yukon", seed=2, deal=2).view != view


def test_without_a_seed_every_game_has_other_cards():
    assert sdk.new_game("yukon-solitaire").view != sdk.new_game("yukon-solitaire").view


def test_play_game_plays_the_cards_of_new_game():
    state = sdk.new_game("yukon", players=3, rules={"hands": 2}, seed=1, deal=4)
    while not state.over:
        state.play(state.legal[0])
    assert sdk.play_game("yukon", [first] * 3, rules={"hands": 2}, seed=1, deal=4) == state.scores


@pytest.mark.parametrize(("game", "players"), [("zheng-fen", 3), ("yukon", 4)])
def test_players_that_use_the_turns_generator_repeat_their_games(game, players):
    one, two = (sdk.play_game(game, [at_random] * players, seed="again") for _ in range(2))
    assert one == two


def test_a_player_is_asked_only_for_its_own_seat_and_only_when_it_has_a_choice():
    asked = []

    def keep(turn):
        asked.append(turn)
        return turn.legal[0]

    sdk.play_game("yukon", [first, keep, first], rules={"hands": 1}, seed=1)
    assert asked
    for turn in asked:  # Read only now, the views must still be those of their own turns.
        assert len(turn.legal) > 1
        assert turn.view.seat == 1
        assert turn.sample_state().legal == turn.legal


def test_a_player_may_answer_with_a_moves_text():
    as_text = sdk.play_game("yukon", [lambda turn: str(turn.legal[0]).lower()] * 4, seed=1)
    assert as_text == sdk.play_game("yukon", [first] * 4, seed=1)


def test_an_illegal_answer_raises_the_rule_that_it_breaks():
    with pytest.raises(sdk.IllegalMove, match="must follow suit"):
        sdk.play_game("yukon", [lambda turn: turn.view.hand[0]] * 4, seed=1)


@pytest.mark.parametrize("answer", [None, 1])
def test_an_answer_that_is_no_move_is_a_type_error(answer):
    with pytest.raises(TypeError, match=r"must return one of turn\.legal"):
        sdk.play_game("yukon", [lambda turn: answer] * 4, seed=1)


def test_the_number_of_players_must_suit_the_game():
    with pytest.raises(ValueError, match="Yukon solitaire is for 1 player, not 2"):
        sdk.play_game("yukon-solitaire", [first, first])
