import pytest

from referee.games.ranking import ranking_shown_by


@pytest.mark.parametrize(
    ("games", "ranking"),
    [
        ([(1, -1), (-1, 1), (0, 0)], "wins"),
        ([(3, 0), (1, 1)], "wins"),
        ([(2, -1, -1), (-1, -1, 2)], "wins"),
        ([(1,), (0,)], "wins"),
        ([(1, -1), (-2, 2)], "score"),
        ([(54, 49), (150, 150)], "score"),
        ([(2, 1, 0)], "score"),
        ([(7,), (3,), (0,)], "score"),
    ],
)
def test_scores_that_tell_more_than_who_won_are_ranked_by(games, ranking):
    assert ranking_shown_by(games) == ranking
