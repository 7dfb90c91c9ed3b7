import sys

import pytest

from referee import sdk

ONE_HAND = {"rules": {"hands": 1}}
GAMES = [("yukon", ONE_HAND), ("zheng-fen", ONE_HAND | {"players": 3}), ("yukon-solitaire", {})]


@pytest.mark.parametrize(("game", "keys"), GAMES)
def test_a_bot_against_itself_leads_by_nothing_as_both_get_every_seat(game, keys):
    result = sdk.match("greedy", sdk.player("greedy"), game, deals=4, seed=1, **keys)
    assert (result.lead, result.win_rate) == pytest.approx((0, 0.5))
    assert result.games == 4 * keys.get("players", 2)


def test_the_better_bot_leads_from_either_side_and_a_seed_repeats_it():
    keys = {"deals": 30, "seed": 1, **ONE_HAND}
    ours, theirs = (
        sdk.match(*pair, "yukon", **keys) for pair in (("greedy", "random"), ("random", "greedy"))
    )
    assert 0 < ours.low < ours.lead < ours.high and theirs.high < 0
    assert ours == sdk.match("greedy", "random", "yukon", **keys)
    assert str(ours).startswith(f"+{ours.lead:.2f} ± ")


def test_a_built_in_bot_leaves_the_callers_modules_alone(monkeypatch):
    from referee.sdk import builtin

    monkeypatch.setitem(sys.modules, "yukon", own := object())
    monkeypatch.delitem(sys.modules, "bot", raising=False)
    turn = sdk.new_game("yukon", seed=1).turn()
    assert builtin._load.__wrapped__("greedy")(turn) in turn.legal
    assert sys.modules["yukon"] is own and "bot" not in sys.modules


def test_bad_input_is_named():
    with pytest.raises(ValueError, match='Did you mean "greedy"'):
        sdk.match("gredy", "random", "yukon")
    with pytest.raises(ValueError, match="at least 2 deals"):
        sdk.match("greedy", "random", "yukon", deals=1)


def test_any_choose_plays_in_a_loop_on_the_turn_of_a_state():
    def play():
        state, turns = sdk.new_game("yukon", seed=3, **ONE_HAND), []
        while not state.over:
            turns.append(state.turn())
            state.play(sdk.player("random")(turns[-1]))
        return state, turns

    state, turns = play()
    assert [len(turn.view.played) for turn in turns] == list(range(52))
    assert [len(turn.events) for turn in turns] == list(range(52))
    assert state.scores == play()[0].scores
    with pytest.raises(ValueError, match="over"):
        state.turn()
