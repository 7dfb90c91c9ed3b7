"""Finding a game by name, and checking the rules that a user asks for."""

import pytest

from referee.games.options import FLAG, POSITIVE, RulesError, check_options, one_of
from referee.games.registry import find_game

OPTIONS = {"target": POSITIVE, "wild": FLAG, "gives": one_of("all", "tricks")}


def test_valid_values_pass_unchanged():
    given = {"target": 1, "wild": False, "gives": "tricks"}
    assert check_options(OPTIONS, given) == (given, {})


@pytest.mark.parametrize("value", [0, -1, 1_000_001, 2.0, True, "5", None, [1]])
def test_a_count_is_a_whole_positive_number(value):
    valid, problems = check_options(OPTIONS, {"target": value})
    assert not valid
    assert problems["target"].startswith("must be a whole number from 1 to 1,000,000, not ")


@pytest.mark.parametrize(
    ("key", "value", "problem"),
    [
        ("wild", 1, "must be true or false, not 1"),
        ("gives", "ALL", 'must be "all" or "tricks", not "ALL"'),
        ("gives", ["all"], 'must be "all" or "tricks", not ["all"]'),
        ("tagret", 5, 'unknown option. Did you mean "target"?'),
        ("x", 5, "unknown option. Choose from: target, wild, gives."),
    ],
)
def test_a_problem_says_what_would_be_right(key, value, problem):
    assert check_options(OPTIONS, {key: value}) == ({}, {key: problem})


def test_every_mistake_is_reported_at_once():
    with pytest.raises(RulesError) as error:
        find_game("yukon").create(9, {"target": 0, "colour": "red"})
    assert set(error.value.problems) == {"players", "target", "colour"}
    assert "players: Yukon is for 3 to 5 players, not 9" in str(error.value)


def test_settings_hold_the_defaults_and_leave_out_what_is_unset():
    assert find_game("yukon").create().settings == {"partnerships": True, "target": 250}
    assert find_game("yukon").create(3, {"hands": 1}).settings == {
        "partnerships": False,
        "hands": 1,
    }


@pytest.mark.parametrize("name", ["yukon-solitaire", "Yukon Solitaire", "yukon_solitaire"])
def test_a_game_is_found_whatever_the_case_and_separator(name):
    assert find_game(name).name == "yukon-solitaire"


def test_a_mistyped_game_gets_a_suggestion():
    with pytest.raises(ValueError, match=r'there is no game "yukno"\. Did you mean "yukon"\?'):
        find_game("yukno")
