"""Which games of a PGN file are evidence of their own."""

import pytest

from referee.ratings import rate
from referee.ratings.files.reader import read_results

LONG = "Nf3 Nf6 Ng1 Ng8 " * 5


def game(white, black, result, moves, tags=""):
    return (
        f'[White "{white}"]\n[Black "{black}"]\n[Result "{result}"]\n{tags}\n{moves} {result}\n\n'
    )


@pytest.fixture
def read(tmp_path):
    def read(*games):
        (path := tmp_path / "games.pgn").write_text("".join(games))
        return read_results(path)

    return read


def deals(results):
    return list(results.rows.groupby("game")["deal"].first().factorize()[0])


def test_an_opening_with_both_colours_is_one_deal_in_any_order(read):
    e4, d4 = "1. e4 {book} e5 {book} 2. Nf3 {+0.3/9 1s}", "1. d4 {book} d5 {book} 2. c4"
    fen = '[FEN "8/8/8/8/8/k7/8/K6R w - - 0 1"]\n'
    results = read(
        game("x", "y", "1-0", e4),
        game("x", "y", "1-0", d4),
        game("y", "x", "1-0", e4.replace("Nf3", "f4")),
        game("z", "x", "1-0", d4),
        game("x", "y", "0-1", e4),
        game("y", "x", "0-1", "1. Rh3+", fen),
        game("x", "y", "0-1", "1. Kb1", fen),
        game("x", "y", "1-0", "1. e4 e5"),
        game("y", "x", "1-0", "1. e4 e5"),
    )
    assert deals(results) == [0, 1, 0, 2, 3, 4, 4, 5, 6]


@pytest.mark.parametrize("opening", ["", "1. e4 {book} e5 {book}"])
def test_games_that_repeat_each_other_are_as_sure_as_one(read, opening):
    def pair(seconds):
        moves = f"{opening} {LONG} {{+0.1/9 {seconds}s}}"
        return game("x", "y", "1-0", moves) + game("y", "x", "1/2-1/2", moves)

    once, often = read(pair(0)), read(*map(pair, range(30)))
    first, second = (rate(each.rows).table for each in (once, often))
    assert list(second["elo"]) == pytest.approx(list(first["elo"]))
    assert second["chance_better"][0] == pytest.approx(first["chance_better"][0])
    assert "the result of 2 distinct games, though 60 were played" in often.warnings[0]


@pytest.mark.parametrize(
    ("moves", "are_repeats"), [("", False), ("1. e4 e5", False), ("1. f3 e5 2. g4 Qh4#", True)]
)
def test_short_games_are_repeats_only_if_they_end_in_mate(read, moves, are_repeats):
    assert bool(read(*[game("x", "y", "0-1", moves)] * 3).warnings) == are_repeats
