import pytest

from referee.games.objective import Objective
from referee.games.registry import find_game
from tests.games.outside.dilemma import Dilemma
from tests.games.outside.isolation import Isolation


@pytest.mark.parametrize(
    ("game", "declared", "ranked_by", "by_own_score"),
    [
        ("zheng-fen", None, "wins", False),
        (Isolation, None, "wins", False),
        (Dilemma, None, "score", True),
        (Dilemma, "wins", "wins", False),
        ("openspiel:leduc_poker", None, "score", False),
    ],
)
def test_random_games_show_what_a_bot_should_aim_at(game, declared, ranked_by, by_own_score):
    objective = Objective(find_game(game).create(), declared)
    assert (objective.ranked_by, objective.by_own_score) == (ranked_by, by_own_score)


def test_the_spread_is_that_of_one_game():
    objective = Objective(find_game(Dilemma).create(2, {"rounds": 1}))
    assert objective.spread(of_lead=False) == pytest.approx(1.92, abs=0.1)  # Of 3, 0, 5 and 1.
    assert objective.spread(of_lead=True) == pytest.approx(3.54, abs=0.2)  # Of 0, -5, 5 and 0.
