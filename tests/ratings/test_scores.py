import itertools

import numpy as np
import pandas as pd
import pytest

from benchmarks.interval_coverage import SCORE_DESIGNS, score_coverage
from referee.ratings import comparisons, rate
from tests.ratings.test_seats import COLUMNS


def scored(*deals, withdrawn=""):
    """Deals of games such as "a+b 3 c+d! -3": each side and its score, `!` marking a forfeit."""
    rows = []
    games = [(deal, game.split()) for deal, games in enumerate(deals) for game in games.split(",")]
    for number, (deal, words) in enumerate(games):
        scores = list(map(float, words[1::2]))
        for side, (bots, score) in enumerate(zip(words[::2], scores, strict=True)):
            place = 1 + sum(other > score for other in scores)
            for bot in bots.split("+"):
                name = bot.rstrip("!")
                rows.append((number, deal, side, name, score, place, "!" in bot, name == withdrawn))
    return pd.DataFrame(rows, columns=COLUMNS)


def table_of(seats, **options):
    return rate(seats, by="score", **options).table.set_index("bot")


def scores_of(seats, **options):
    return table_of(seats, **options)["score"].dropna().to_dict()


def test_a_bot_that_wins_small_and_loses_big_is_not_first():
    seats = scored(*["bold 1 calm -1", "bold 1 calm -1", "bold -8 calm 8"] * 40)
    assert list(rate(seats).table["bot"]) == ["bold", "calm"]
    table = table_of(seats)
    assert table["score"].to_dict() == pytest.approx({"calm": 2, "bold": -2})
    assert table["rank"].to_dict() == {"calm": 1, "bold": 2}
    assert table["chance_better"]["calm"] > 0.99
    assert table["elo"]["bold"] > table["elo"]["calm"]


def test_the_interval_of_two_bots_is_students_over_the_deals():
    rng = np.random.default_rng(1)
    points = rng.normal(3, 5, (40, 2, 2))
    deals = [",".join(f"a {a} b {b}" for a, b in deal) for deal in points]
    means = points[:, :, 0].mean(axis=1)
    row = table_of(scored(*deals)).loc["a"]
    assert row["score"] == pytest.approx(means.mean())
    assert row["score_high"] - row["score"] == pytest.approx(
        2.0227 * means.std(ddof=1) / 40**0.5, 1e-4
    )


@pytest.mark.parametrize("seats", [1, 2, 3, 5])
def test_in_a_whole_round_robin_the_score_is_the_plain_mean(seats):
    rng = np.random.default_rng(seats)
    tables = list(itertools.combinations("abcde", seats))
    deals = [
        ",".join(" ".join(f"{bot} {rng.integers(99)}" for bot in table) for table in tables)
        for _ in range(3)
    ]
    table = table_of(scored(*deals))
    assert list(table["score"]) == pytest.approx(list(table["mean_score"]))
    assert table["score"].is_monotonic_decreasing


def test_the_score_allows_for_whom_a_bot_met():
    takes, gives = {"a": 9, "b": 8, "c": 1, "d": 0}, {"a": 0, "b": 1, "c": 2, "d": 30}
    games = [
        f"{x} {takes[x] + gives[y]} {y} {takes[y] + gives[x]}" for x, y in ["ab", "ac", "bc", "cd"]
    ]
    table = table_of(scored(*games * 3))
    truth = {x: takes[x] + (sum(gives.values()) - gives[x]) / 3 for x in takes}
    assert table["score"].to_dict() == pytest.approx(truth)
    assert table["mean_score"].idxmax() == "c" != table.index[0]


def test_bots_that_met_only_a_challenger_are_scored_against_each_other_too():
    seats = scored(*["hub 1 a -1", "hub 5 b -5"] * 3)
    assert scores_of(seats) == pytest.approx({"hub": 3, "a": 1.5, "b": -4.5})


def test_a_table_that_played_far_more_does_not_outweigh_the_rest():
    games = ["always 54 tit 49", "always 54 grudge 49", "tit 150 grudge 150"]
    games += ["always 250 soft 0", "tit 150 soft 150", "grudge 150 soft 150"]
    even = scores_of(scored(*games * 10))
    assert scores_of(scored(*games * 10, *[games[3]] * 200)) == pytest.approx(even)


def test_a_forfeit_scores_the_least_whatever_its_stand_in_got():
    usual = ["a -5 b -4", "a -9 b -2"] * 5
    played, forfeited = (table_of(scored(*usual, last)) for last in ("a -9 b -3", "a! -1 b -8"))
    assert forfeited["score"].to_dict() == pytest.approx(played["score"].to_dict())
    assert forfeited["mean_score"]["a"] == pytest.approx(played["mean_score"]["a"])
    (warning,) = rate(scored(*usual, "a! -1 b -8"), by="score").warnings
    assert "the lowest score seen, -9," in warning


def test_a_bot_that_always_forfeits_is_last():
    table = table_of(scored(*["a! 9 b 1", "a! 9 c 1", "b 2 c 1"] * 4))
    assert list(table.index) == ["b", "c", "a"]


def test_games_against_a_withdrawn_bot_do_not_count():
    usual = ["a 1 b 2"] * 4
    seats = scored(*usual, "a 90 gone! 0", withdrawn="gone")
    assert scores_of(seats) == pytest.approx({"a": 1, "b": 2})


def test_the_rest_of_a_withdrawn_bots_table_is_still_scored():
    seats = scored(*["a 1 b 2 gone! 50"] * 4, withdrawn="gone")
    assert scores_of(seats) == pytest.approx({"a": 1, "b": 2})


def test_partners_who_never_part_have_no_interval():
    table = table_of(scored("a+b 3 c+d 1", "a+b 5 c+d 0", "a+b 1 c+d 2"))
    assert table["score"]["c"] < table["score"]["a"] == pytest.approx(table["score"]["b"])
    assert table["score_low"].isna().all()


def test_a_retired_bot_is_measured_against_the_same_field_as_its_successor():
    games = ["old 1 x -1", "new 1 x -1", "old 3 y -3", "new 3 y -3", "x 2 y -2"]
    rated = rate(scored(*games * 5), by="score", retired={"old": "new"})
    scores = rated.table.set_index("bot")["score"].to_dict()
    assert scores == pytest.approx({"old": 2, "new": 2, "x": 0.5, "y": -2.5})
    ((lead, margin),) = rated.leads([("new", "old")])
    assert lead == pytest.approx(0, abs=1e-9)
    assert margin > 0


def test_head_to_head_has_each_bots_own_mean_against_the_other():
    met = rate(scored("a 5 b 0", "a 3 b 2", "b 7 c 9"), by="score").head_to_head
    found = met.set_index(["bot", "opponent"])["score"].to_dict()
    assert found == {("a", "b"): 4, ("b", "a"): 1, ("b", "c"): 7, ("c", "b"): 9}


@pytest.mark.parametrize("by", ["wins", "score"])
def test_deals_that_repeat_each_other_are_as_sure_as_one(by):
    deals = ["a 5 b 0, b 1 a 4", "a 3 c 3, c 2 a 9", "b 7 c 1, c 4 b 2"]
    repeated = scored(*deals * 30)
    repeated = repeated.assign(same_as=repeated["deal"] % 3, copies=30)
    once, often = rate(scored(*deals), by=by).table, rate(repeated, by=by).table
    assert list(often["distinct_games"]) == list(once["games"])
    pd.testing.assert_frame_equal(
        often[once.columns].drop(columns="games"), once.drop(columns="games")
    )


@pytest.mark.parametrize("by", ["wins", "score"])
def test_a_newcomer_is_listed_last_without_a_rank(by):
    usual = ["a 2 b 1", "a 2 c 1", "b 2 c 1", "a 1 b 3", "b 1 c 2", "a 3 c 0"] * 10
    table = rate(scored(*usual, "new 9 b 0", "new 8 c 1"), by=by).table
    assert list(table["bot"]) == ["a", "b", "c", "new"]
    assert table["rank"].tolist() == [1, 2, 3, pd.NA]
    assert table["chance_better"].isna().tolist() == [False, False, True, True]
    assert not (table["elo_high"] - table["elo"] >= 1000).any()
    assert rate(scored(*usual, *["new 9 b 0", "new 8 c 1"] * 6), by=by).table["bot"][0] == "new"


def test_bots_that_each_met_a_challenger_a_few_times_are_all_ranked():
    games = [f"hub {n % 3} bot{n // 3} 1" for n in range(60)]
    assert rate(scored(*games)).table["rank"].notna().all()


def test_a_lead_from_two_games_has_no_interval_in_the_thousands():
    usual = ["a 2 b 1", "a 1 b 2", "a 2 c 1", "b 2 c 1", "b 1 c 2"] * 10
    rated = rate(scored(*usual, "new 1 b 0", "new 1 c 0"))
    assert rated.difference("new", "a") is None
    assert not rated.warnings


def test_no_games_give_no_rows():
    assert table_of(scored()).empty


def test_batches_change_nothing(monkeypatch):
    seats, _ = SCORE_DESIGNS["the same, and pairs suit"](np.random.default_rng(1), 4)
    whole = table_of(seats)
    monkeypatch.setattr(comparisons, "BATCH_CELLS", 50)
    pd.testing.assert_frame_equal(table_of(seats), whole)


@pytest.mark.slow
@pytest.mark.parametrize("design", SCORE_DESIGNS)
def test_the_intervals_hold_the_true_score(design):
    assert 0.89 <= score_coverage(SCORE_DESIGNS[design], deals=30, tournaments=60) <= 0.99


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_any_small_field_is_ranked_in_the_order_of_its_scores():
    rng = np.random.default_rng(0)

    def side():
        bots = rng.choice([*"abcd", "a!", "b!"], rng.integers(1, 3))
        return f"{'+'.join(bots)} {rng.choice(['-3', '0', '1', '7', 'nan'])}"

    for _ in range(80):
        games = [
            " ".join(side() for _ in range(rng.integers(1, 4))) for _ in range(rng.integers(7))
        ]
        table = table_of(scored(*games, withdrawn=rng.choice(["", "d"])))
        ranked = table[table["rank"].notna()]
        assert ranked["score"].notna().all()
        assert (ranked.groupby("group")["score"].diff().dropna() < 1e-4).all()
