"""Made-up results in the shapes of real files, each with its right result."""

from pathlib import Path

import pandas as pd
import pytest

from referee.errors import InputError
from referee.ratings import rate, rate_wins
from referee.ratings.files.reader import read_results

CASES = Path(__file__).parents[2] / "cases" / "rate"

# Each bot's games and points, best first.
RATED = {
    "two-scores.csv": {"Owls": (3, 2), "Foxes": (3, 1)},
    "winner.csv": {"red": (3, 2), "blue": (3, 1.5), "green": (2, 0.5)},
    "player.csv": {"ann": (3, 2), "bo": (3, 1)},
    "numbered.csv": {"ann": (10, 6), "bo": (20, 11), "cy": (10, 3)},
    "rank.csv": {"ann": (2, 2), "bo": (2, 0)},
    "drawn.csv": {"ann": (44, 23), "bo": (44, 21)},
    "team.csv": {"ann": (1, 1), "bo": (1, 1), "cy": (1, 0), "di": (1, 0)},
    "many-draws.csv": {"new": (400, 210), "old": (400, 190)},
    "newcomer.csv": {"ann": (201, 130), "bo": (200, 95), "cy": (200, 75), "new": (1, 1)},
    "no-break-space.csv": {"red fox": (20, 11), "owl": (20, 9)},
    "club.pgn": {"ann": (2, 1.5), "bo": (2, 0.5)},
    "doubles.csv": {"ann": (3, 3), "bo": (3, 1), "cy": (3, 1), "di": (3, 1)},
    "flags.csv": {"Ants": (2, 1.5), "Bees": (2, 1), "Cats": (2, 0.5)},
    "game-num.csv": {"beta": (2, 1.5), "alpha": (2, 1), "gamma": (2, 0.5)},
    "half-score.csv": {"alpha": (3, 1.5), "beta": (3, 1.5)},
    "lose.csv": {"gamma": (2, 1.5), "alpha": (2, 1.5), "beta": (2, 0)},
    "two-games-first.csv": {
        "champ": (60, 42),
        "second": (61, 32),
        "third": (61, 16),
        "newcomer": (2, 2),
    },
    "unknown-headings.csv": {"ann": (2, 1), "bo": (2, 1)},
}
REFUSED = {
    "game-title.csv": "row 4: one name has several rows in one game.*--column game=date",
    "cross.csv": "is a cross table.*one row per pair",
    "finishing-order.csv": "has a finishing order.*game, bot and place",
}


def rated(name, chosen=None, **options):
    results = read_results(CASES / name, chosen)
    return (rate_wins if results.is_win_table else rate)(results.rows, **options)


@pytest.mark.parametrize("name", sorted(path.name for path in CASES.iterdir()))
def test_file_is_rated_or_explained(name):
    if name in REFUSED:
        with pytest.raises(InputError, match=REFUSED[name]):
            rated(name)
        return
    rows = rated(name).table.itertuples()
    found = {row.bot: (row.games, round(row.games * row.win_rate, 6)) for row in rows}
    assert found == RATED[name]
    assert list(found.values()) == list(RATED[name].values())  # Equals come in any order.


def test_titled_games_are_rated_with_the_flag_that_the_refusal_names():
    best = rated("game-title.csv", {"game": "date"}).table.iloc[0]
    assert (best["bot"], best["games"], best["win_rate"]) == ("ann", 3, 1)


def test_draws_give_a_win_table_the_interval_of_the_same_games_as_seats(tmp_path):
    ratings = rated("many-draws.csv", penalty=False)
    gap = ratings.difference("new", "old")
    assert (gap.elo, gap.high - gap.elo) == pytest.approx((17.4, 17.0), abs=0.05)
    assert ratings.table["chance_better"][0] == pytest.approx(0.978, abs=0.0005)

    winners = ["new"] * 60 + ["old"] * 40 + ["draw"] * 300
    path = tmp_path / "games.csv"
    pd.DataFrame({"player_a": "new", "player_b": "old", "winner": winners}).to_csv(path)
    by_seat = rate(read_results(path).rows, penalty=False).difference("new", "old")
    assert (by_seat.low, by_seat.high) == pytest.approx((gap.low, gap.high), abs=0.1)


def test_one_win_is_no_bound_and_leaves_the_other_intervals_alone():
    table = rated("newcomer.csv").table.set_index("bot")
    assert table["bound"]["new"] == ""
    assert list((table["elo_high"] - table["elo"]).drop("new")) == pytest.approx([34] * 3, abs=1.5)
