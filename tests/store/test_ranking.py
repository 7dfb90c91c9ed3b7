"""What a store is ranked by, how its repeats count, and that everything drawn from it follows."""

import json

import pytest

from referee import load_results
from referee.ratings import rate
from referee.ratings.files.reader import read_results
from referee.report.page import write_anonymous_report, write_report
from referee.report.standings import format_standings
from referee.store.export import EXPORTS
from referee.store.reader import open_store
from referee.tournament.file.loading import load_tournament
from tests.contest.grading.contests import Feedback, contest, enter_version, words_of
from tests.cups import Cup, builtin
from tests.games.outside.kuhn import cup_of, kuhn
from tests.report.cast import altered
from tests.strategies import DILEMMA, use_strategies

pytestmark = pytest.mark.slow

FIXED = ["always", "tit-for-tat", "two-tats", "grudger"]


@pytest.fixture(autouse=True)
def strategies(monkeypatch):
    use_strategies(monkeypatch)


def bots(*names):
    return [builtin("random", name) for name in names]


def dilemma(folder, names=FIXED, listed=(), **keys):
    cup = contest(folder, listed, **DILEMMA | {"deals": 10} | keys)
    for name in names:
        enter_version(cup, name)
    return cup


def test_always_defecting_wins_every_game_and_comes_last(tmp_path):
    results = dilemma(tmp_path).simulate()
    table = results.standings.set_index("bot")
    assert table["score"].round(1).to_dict() == {
        "grudger": 116.3,
        "tit-for-tat": 116.3,
        "two-tats": 116.0,
        "always": 55.3,
    }
    assert (table["rank"]["always"], table["win_rate"]["always"]) == (4, 1)
    assert table["elo"].idxmax() == "always"
    text = format_standings(results.standings, results.head_to_head, "markdown")
    assert "| 4 | always | 55.3 |" in text
    assert "| 4 | always | 54.0 | 54.0 | 58.0 |" in text
    last = json.loads(format_standings(results.standings, results.head_to_head, "json"))[-1]
    assert last["score_low"] < last["score"] < last["score_high"]


def test_always_raising_wins_most_hands_at_leduc_poker_and_is_not_first(tmp_path):
    keys = {"game": "openspiel:leduc_poker", "players": None, "rules": None, "deals": 150}
    table = Cup(tmp_path, bots("always", "tight"), **keys).simulate().standings.set_index("bot")
    assert table["rank"].to_dict() == {"tight": 1, "always": 2}
    assert table["win_rate"]["always"] > 0.5


def test_the_file_overrides_the_game_and_the_game_its_scores(tmp_path):
    cup = cup_of(tmp_path / "silent", kuhn(tmp_path / "silent", "ranked_by = None"), deals=20)
    assert "score" in cup.edit(bots=bots("always", "random")).simulate().standings
    cup = cup_of(tmp_path / "wins", kuhn(tmp_path / "wins", 'ranked_by = "wins"'), deals=20)
    assert "score" not in cup.edit(bots=bots("always", "random")).simulate().standings
    assert "score" in cup.edit(ranked_by="score").simulate().standings
    assert "came first, with a score of" in words_of(
        write_anonymous_report(cup.results, None, print)
    )


def test_a_store_that_does_not_say_goes_by_its_scores(tmp_path):
    cup = dilemma(tmp_path, ranked_by="wins")
    assert cup.simulate().standings["bot"][0] == "always"
    older = altered(cup, tmp_path / "older", "DELETE FROM settings WHERE key = 'ranked_by'")
    assert load_results(older).standings["bot"][3] == "always"


def test_the_report_the_grades_and_the_next_round_follow_the_score(tmp_path):
    cup = dilemma(tmp_path, listed=bots("the never"))
    cup.simulate()
    page = words_of(write_report(cup.results))
    assert "grudger and tit-for-tat are level at the top" in page
    assert "the result of 20 distinct games" in page
    assert "mean score, allowing for whom it met, and the bar" in page
    assert "The mean score of each row against each column" in page

    feedback = Feedback(cup.results, tmp_path / "feedback")
    ranks = {"always": "4", "grudger": "1", "tit-for-tat": "1", "two-tats": "3"}
    assert feedback.column("rank") == ranks
    always = feedback.grades["always"]
    assert (float(always["score"]), float(always["score_over_the never"])) == (104, -8.5)
    assert "ranks 4 of 4 entrants. 104.0 score" in words_of(feedback.pages["always"])
    Feedback(cup.results, tmp_path / "feedback")

    final = tmp_path / "final.toml"
    final.write_text(
        f'game = "{DILEMMA["game"]}"\nentrants_from = "cup.toml"\ntop = 3\nsandbox = false'
    )
    assert sorted(load_tournament(final).names) == sorted(FIXED[1:])


@pytest.mark.parametrize("keys", [{}, {"ranked_by": "wins"}, {"same_deals": True}], ids=str)
def test_repeats_add_no_certainty(tmp_path, keys):
    once = dilemma(tmp_path / "once", deals=1, **keys).simulate()
    often = dilemma(tmp_path / "often", deals=12, **keys).simulate()
    figures = [each for each in once.standings if each.startswith(("elo", "score", "chance"))]
    for figure in (*figures, "distinct_games"):
        found, expected = (list(each.standings[figure].dropna()) for each in (often, once))
        assert found == pytest.approx(expected)
    assert not once.warnings
    assert "the result of 12 distinct games, though 144 were played" in often.warnings[0]


@pytest.mark.parametrize("keys", [{}, {"same_deals": True}], ids=str)
def test_rating_the_exported_seats_counts_repeats_as_the_standings_do(tmp_path, keys):
    cup = dilemma(tmp_path, ["always", "grudger", "random"], **keys)
    results = cup.simulate()
    with open_store(cup.results) as store, (file := tmp_path / "seats.csv").open("w") as output:
        EXPORTS["seats"].write_csv(store, output)
    assert file.read_text().split()[0].split(",") == list(results.seats)
    read = read_results(file)
    rated = rate(read.rows, by="score").table
    for figure in ("elo", "elo_low", "score_low", "distinct_games"):
        expected = list(results.standings[figure].dropna())
        assert list(rated[figure].dropna()) == pytest.approx(expected)
    assert read.warnings == results.warnings[:1]


def test_only_the_tables_that_repeat_count_once(tmp_path):
    results = dilemma(tmp_path, ["always", "grudger", "random"]).simulate()
    table = results.standings.set_index("bot")
    assert table["distinct_games"].to_dict() == {"always": 22, "grudger": 22, "random": 40}
    assert list(table["score"]) == pytest.approx(list(table["mean_score"]))


def test_a_forfeit_does_not_make_the_repeats_count(tmp_path):
    results = dilemma(tmp_path, ["shaky always", "never"], deals=20).simulate()
    assert 0 < len(results.faults) < 10
    assert results.distinct_games == 2


def test_the_same_moves_under_different_luck_are_not_repeats(tmp_path):
    cup = cup_of(tmp_path, kuhn(tmp_path, "def scores(self): return [1, -1]"), deals=20)
    results = cup.edit(bots=bots("always", "never")).simulate()
    assert len({str(game["hands"]) for game in cup.games()}) == 2
    assert results.distinct_games == 40
