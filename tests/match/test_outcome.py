"""One outcome of a game, and the figures, pages and transcripts that tell it."""

import pandas as pd
import pytest

from referee import load_results
from referee.games import registry
from referee.match.outcome import Outcome
from referee.match.records import Fault
from referee.ratings.counting import counted_seats
from referee.report.figures import seat_records
from referee.report.page import write_report
from referee.report.transcript import transcript
from referee.store.reader import open_store
from tests.cups import Cup, builtin
from tests.report.cast import altered, recordings_in, text_in


def rules_of(game, players):
    return registry.stored_rules(game, players, {}, None)


def outcome_of(game, scores, failed=()):
    faults = [Fault(seat, turn, "error", 0, "", "") for turn, seat in enumerate(failed, 5)]
    return Outcome.from_scores(rules_of(game, len(scores)), scores, faults)


@pytest.mark.parametrize(
    ("game", "scores", "failed", "results", "summary"),
    [
        ("yukon", [130, 120, 130, 120], [], "won lost won lost", "{0} and {2} won."),
        ("yukon", [125] * 4, [], "drew drew drew drew", "The game was drawn."),
        ("zheng-fen", [40, 20, 40], [], "drew lost drew", "{0} and {2} drew for first place."),
        ("zheng-fen", [40, 20, 40], [0], "forfeit lost won", "{2} won."),
        ("yukon", [200, 50, 200, 50], [2], "lost won forfeit won", "{1} and {3} won."),
        ("yukon", [200, 50, 200, 50], [1, 2], "lost forfeit forfeit lost", "Nobody won."),
        ("yukon-solitaire", [52], [], "solved", "{0} solved the deal."),
        ("yukon-solitaire", [7], [], "finished", "{0} scored 7 of 52."),
        ("yukon-solitaire", [52], [0], "forfeit", "{0} did not finish the game."),
    ],
)
def test_each_seat_has_one_result(game, scores, failed, results, summary):
    outcome = outcome_of(game, scores, failed)
    assert (outcome.results, outcome.summary) == (results.split(), summary)


def test_win_with_the_lower_score_says_why():
    assert outcome_of("zheng-fen", [70, 20, 10]).reasons == []
    assert outcome_of("zheng-fen", [70, 20, 10], [0]).reasons == [
        "{0} forfeited at turn 5, and a stand-in took over.",
        "A side with a stand-in comes last, whatever its score.",
    ]


def test_sides_that_drew_divide_the_win():
    assert outcome_of("yukon", [125] * 4).win_shares == [0.5] * 4
    assert outcome_of("zheng-fen", [40, 20, 40]).win_shares == [0.5, 0, 0.5]


@pytest.mark.parametrize(
    ("sides", "forfeit", "withdrawn", "counts"),
    [
        ("01", "10", "00", "11"),
        ("01", "00", "01", "00"),
        ("012", "001", "001", "110"),
        ("0101", "1000", "0000", "1101"),
        ("0101", "0000", "0010", "0000"),
        ("0", "1", "0", "1"),
    ],
)
def test_game_counts_for_a_side_that_had_an_opponent(sides, forfeit, withdrawn, counts):
    columns = {"side": sides, "forfeit": forfeit, "withdrawn": withdrawn}
    seats = pd.DataFrame({name: list(map(int, text)) for name, text in columns.items()})
    assert counted_seats(seats.assign(game=1)).tolist() == [digit == "1" for digit in counts]


def yukon_cup(folder, names):
    bots = [builtin("random", name) for name in names]
    cup = Cup(folder, bots, game="yukon", players=4, deals=3)
    cup.simulate()
    return cup


def test_draw_is_nobodys_win_in_any_part_of_the_report(tmp_path):
    script = "UPDATE seats SET score = 125, place = 1"
    folder = altered(yukon_cup(tmp_path, "ab"), tmp_path / "drawn", script)
    page = write_report(folder)
    assert {seat["result"] for seat in recordings_in(page)[1]["seats"]} == {"drew"}
    assert text_in(page, "seats").endswith("All bots" + " 50% 125.0" * 4)
    with open_store(folder) as store:
        assert [line.split()[-1] for line in list(transcript(store, 1))[-4:]] == ["drew"] * 4


def test_walkovers_change_no_figure(tmp_path):
    script = "UPDATE bots SET withdrawn = 'reached max_faults = 1' WHERE name = 'c'"
    folder = altered(yukon_cup(tmp_path / "three", "abc"), tmp_path / "out", script)
    results, without = load_results(folder), load_results(yukon_cup(tmp_path, "ab").results)
    figures = ["bot", "elo", "games", "distinct_games", "win_rate", "mean_score"]
    pd.testing.assert_frame_equal(results.standings[figures][:2], without.standings[figures])
    rules = rules_of("yukon", 4)
    assert seat_records(rules, results.seats) == seat_records(rules, without.seats)
    page = write_report(folder)
    assert text_in(page, "totals") == "3 bots 6 rated games 3 deals 0 faults"
    for recording in recordings_in(page).values():
        met_c = "c" in [seat["bot"] for seat in recording["seats"]]
        assert recording["explanation"].endswith("The game counts for nobody.") == met_c
