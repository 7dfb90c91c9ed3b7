"""A ladder and its final for a game that is played for its score."""

import csv
import io
import json

import pytest

from referee.contest.ladder.board import Board
from tests.strategies import DILEMMA, use_strategies

ENTRIES = ("always", "grudger", "tit-for-tat", "two-tats")


@pytest.fixture
def club(django, tmp_path, monkeypatch):
    from tests.web.clubs import open_club

    use_strategies(monkeypatch)
    with open_club(tmp_path, **DILEMMA, ladder={"min_deals": 2}) as opened:
        opened.entrants = {name: opened.entrant(name) for name in ENTRIES}
        for games in (200, 400):  # Until the first fit, everybody meets the anchor.
            opened.play(games=games)
        yield opened


@pytest.mark.slow
def test_every_page_follows_the_score(club):
    always, board = club.entrants["always"], club.shared.board
    assert board.ratings["always v1"].win_rate == 1
    leaderboard = club.visitor.read("leaderboard")
    assert "# Bot Score 95% interval Elo" in leaderboard
    assert "4 always v1" in leaderboard
    assert f"the result of {board.games - board.repeated_games} distinct games" in leaderboard
    assert 0 < board.repeated_games < board.games
    assert "has a score of" in always.read("entry", always.slug)
    assert "grudger54.0" in club.visitor.read("bot", always.slug)
    assert "The mean score of each row" in club.visitor.read("head-to-head")

    club.enter("always")
    old, new = (club.play(games=150).ratings[f"always v{number}"] for number in (1, 2))
    assert abs(new.gain.lead) < new.gain.margin
    assert "version 2 against 1" in always.read("version", always.slug, 2)
    assert old.score == pytest.approx(new.score, abs=new.gain.margin)

    club.play_final()
    assert "4 always" in club.visitor.read("final")
    rows = csv.DictReader(io.StringIO(club.organiser.read("grades")))
    row = next(row for row in rows if row["entry"] == "always")
    assert (row["ladder_rank"], row["final_rank"]) == ("4", "4")
    assert float(row["ladder_score"]) == pytest.approx(float(row["final_score"]), abs=15)


def test_a_board_that_the_first_release_stored_is_read():
    rating = [1530.0, 20.0, 40, 160, 0.55, 31.5, 0, False, "", [1, 12.0, 30.0]]
    meetings = {"ann v2": [["greedy", 80.0, 0.0, 70.0]]}
    stored = {"ratings": {"ann v2": rating}, "meetings": meetings, "games": 160, "time": 1.0}
    found = Board.model_validate_json(json.dumps(stored)).ratings["ann v2"]
    assert (found.figure, found.gain.lead, found.can_be_ranked(20)) == (1530, 12, True)
