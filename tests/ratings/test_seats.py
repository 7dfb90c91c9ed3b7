import math

import choix
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit, stdtrit

from benchmarks.interval_coverage import DESIGNS, coverage
from referee.ratings import NoFitError, comparisons, rate
from referee.ratings.scale import ELO_PER_LOGIT

COLUMNS = ["game", "deal", "side", "bot", "score", "place", "forfeit", "withdrawn"]


def seats_of(*deals, withdrawn=""):
    """Deals of games such as "a+b > c = d!": sides from best to worst, `!` marking a forfeit."""
    rows = []
    games = [(deal, game) for deal, games in enumerate(deals) for game in games.split(",")]
    for number, (deal, game) in enumerate(games):
        levels = enumerate(game.replace(" ", "").split(">"), 1)
        sides = [(place, side) for place, level in levels for side in level.split("=")]
        for side, (place, bots) in enumerate(sides):
            for bot in bots.split("+"):
                name = bot.rstrip("!")
                rows.append(
                    (number, deal, side, name, -place, place, "!" in bot, name == withdrawn)
                )
    return pd.DataFrame(rows, columns=COLUMNS)


def solitaire_of(*deals):
    """Deals such as {"a": 52, "b!": 3}: each bot's score."""
    games = [(deal, *game) for deal, scores in enumerate(deals) for game in scores.items()]
    rows = [
        (number, deal, 0, bot.rstrip("!"), score, 1, "!" in bot, False)
        for number, (deal, bot, score) in enumerate(games)
    ]
    return pd.DataFrame(rows, columns=COLUMNS)


def by_bot(seats, **options):
    return rate(seats, **options).table.set_index("bot")


def record(ratings, bot, opponent):
    pairs = ratings.head_to_head.set_index(["bot", "opponent"])
    return tuple(pairs.loc[(bot, opponent), ["wins", "draws", "losses"]])


def simulated(title, deals=30):
    return DESIGNS[title](np.random.default_rng(1), deals)


def plain_comparisons(seats):
    """The recipe, slowly: (deal, each bot's part in the lead, weight, share) per comparison."""
    bots = sorted(set(seats["bot"]))
    for (deal, _), game in seats.groupby(["deal", "game"]):
        sides = [
            (np.mean([np.equal(bots, bot) for bot in side["bot"]], axis=0), side["place"].iloc[0])
            for _, side in game.groupby("side")
        ]
        for index, (ours, our_place) in enumerate(sides):
            for theirs, their_place in sides[:index]:
                share = (1 + np.sign(their_place - our_place)) / 2
                yield deal, ours - theirs, 1 / (len(sides) - 1), share


def test_unpenalised_fit_equals_choix():
    rng = np.random.default_rng(5)
    pairs = [rng.choice(8, 2, replace=False) for _ in range(300)]
    games = [(a, b) if rng.random() < expit((a - b) / 4) else (b, a) for a, b in pairs]
    elo = by_bot(seats_of(*(f"{a} > {b}" for a, b in games)), penalty=False)["elo"].sort_index()
    expected = 1500 + ELO_PER_LOGIT * choix.ilsr_pairwise(8, games, tol=1e-12)
    assert list(elo) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("title", ["single players, lucky cards", "partners, deals suit bots"])
def test_fit_and_interval_equal_a_plain_version_of_the_recipe(title):
    seats = simulated(title, deals=20)
    deal, design, weight, share = map(np.array, zip(*plain_comparisons(seats), strict=True))
    free = design[:, 1:]  # the first bot is the anchor

    def information(strength, rows):
        chance = expit(free[rows] @ strength)
        return (free[rows].T * weight[rows] * chance * (1 - chance)) @ free[rows]

    def loss(strength):
        lead = free @ strength
        likelihood = weight @ (share * log_expit(lead) + (1 - share) * log_expit(-lead))
        return -likelihood - np.linalg.slogdet(information(strength, deal >= 0))[1] / 2

    strength = minimize(loss, np.zeros(3)).x
    slopes = free * (weight * (share - expit(free @ strength)))[:, None]
    moves = [
        np.linalg.solve(information(strength, deal != left_out), slopes[deal == left_out].sum(0))
        for left_out in range(20)
    ]
    margin = stdtrit(19, 0.975) * np.sqrt(19 / 20 * np.square(moves).sum(axis=0))

    table = by_bot(seats, anchor=("bot000", 0)).sort_index().iloc[1:]
    assert list(table["elo"]) == pytest.approx(ELO_PER_LOGIT * strength, abs=0.01)
    assert list(table["elo_high"] - table["elo"]) == pytest.approx(ELO_PER_LOGIT * margin, abs=0.01)


@pytest.mark.parametrize("title", DESIGNS)
def test_order_and_numbering_of_games_change_nothing(title):
    seats = simulated(title)
    shuffled = seats.sample(frac=1, random_state=2).assign(
        game=lambda rows: -rows["game"],
        deal=lambda rows: rows["deal"].astype(str),
        bot=lambda rows: rows["bot"].cat.set_categories(["absent", *seats["bot"].unique()[::-1]]),
    )
    pd.testing.assert_frame_equal(rate(shuffled).table, rate(seats).table, rtol=1e-9)
    pd.testing.assert_frame_equal(rate(shuffled).head_to_head, rate(seats).head_to_head)


@pytest.mark.parametrize("title", DESIGNS)
def test_batch_size_changes_nothing(title, monkeypatch):
    seats = simulated(title)
    whole = rate(seats).table
    monkeypatch.setattr(comparisons, "BATCH_CELLS", 100)
    pd.testing.assert_frame_equal(rate(seats).table, whole, rtol=1e-9)


@pytest.mark.slow
def test_intervals_cover_the_truth_when_a_deal_shares_its_luck():
    assert 0.9 <= coverage(DESIGNS["partners, deals suit bots"], 30, tournaments=60) <= 0.99


def test_repeating_each_game_within_its_deal_does_not_narrow_the_interval():
    deals = ["a > b"] * 25 + ["b > a"] * 15
    once = rate(seats_of(*deals)).difference("a", "b")
    fourfold = rate(seats_of(*(",".join([game] * 4) for game in deals))).difference("a", "b")
    assert fourfold.high - fourfold.low == pytest.approx(once.high - once.low, rel=0.02)


@pytest.mark.parametrize(
    "deals",
    [
        [],
        ["a"],
        ["a > a"],
        ["a+b"],
        ["a > b"],
        ["a! = b!"],
        ["a > b, b > a"],
        ["a = b = c"] * 20,
        ["a > b > c > d > e > f"] * 200,
        ["a+b > c+d", "e > f"],
    ],
)
@pytest.mark.filterwarnings("error")
def test_no_figure_is_nan_or_infinite(deals):
    table = rate(seats_of(*deals)).table
    for column in ["elo", "elo_low", "elo_high", "win_rate", "mean_score", "chance_better"]:
        assert table[column].dtype == "Float64"
        assert all(figure is pd.NA or math.isfinite(figure) for figure in table[column])


def test_lone_bot_has_a_score_but_no_rating():
    row = by_bot(solitaire_of({"a": 10}, {"a": 20})).loc["a"]
    assert (row["games"], row["mean_score"]) == (2, 15)
    assert row[["rank", "elo", "win_rate"]].isna().all()


def test_perfect_score_is_finite_and_marked_as_a_bound():
    table = by_bot(seats_of(*["a > b"] * 20))
    assert table["elo"]["a"] - table["elo"]["b"] == pytest.approx(400 * math.log10(20.5 / 0.5))
    assert list(table["bound"]) == ["lower", "upper"]
    assert table["provisional"].all()
    assert (table["elo_high"] - table["elo"] > 100).all()


@pytest.mark.parametrize(("games", "bounds"), [(5, ["", ""]), (6, ["lower", "upper"])])
def test_perfect_score_is_no_bound_while_it_may_be_luck(games, bounds):
    assert list(by_bot(seats_of(*["a > b"] * games))["bound"]) == bounds


def test_newcomer_does_not_widen_the_intervals_of_the_others():
    deals = ["a > b", "b > c", "c > a"] * 30
    before, after = by_bot(seats_of(*deals)), by_bot(seats_of(*deals, "new > a"))
    margins = after["elo_high"] - after["elo"]
    assert dict(margins.drop("new")) == pytest.approx(dict(before["elo_high"] - 1500), rel=0.02)
    assert margins["new"] > 500
    assert after["elo"].mean() == pytest.approx(1500)


def test_perfect_score_has_no_unpenalised_fit():
    with pytest.raises(NoFitError, match='"a" won every comparison'):
        rate(seats_of("a > b", "b > c", "c > b"), penalty=False)
    with pytest.raises(NoFitError, match="some bots won every comparison with the rest"):
        rate(seats_of("a > b > c > d", "b > a > d > c"), penalty=False)


def test_provisional_ends_at_ten_deals_won_and_ten_lost():
    assert by_bot(seats_of(*["a > b"] * 30, *["b > a, b > a"] * 9))["provisional"].all()
    assert not by_bot(seats_of(*["a > b"] * 30, *["b > a"] * 10))["provisional"].any()


def test_identical_bots_are_level_within_a_narrow_interval():
    ratings = rate(seats_of(*["a > b, b > a"] * 100))
    gap = ratings.difference("a", "b")
    assert -5 < gap.low < 0 < gap.high < 5
    assert ratings.table["chance_better"][0] == pytest.approx(0.5)


@pytest.mark.parametrize("bridge", [["b > c, c > b"], ["a > c", "b > d"] * 20])
def test_thin_link_between_well_measured_pairs_keeps_a_wide_interval(bridge):
    ratings = rate(seats_of(*["a > b", "b > a", "c > d", "d > c"] * 50, *bridge))
    gap = ratings.difference("b", "c")
    assert not ratings.table["provisional"].any()
    assert gap.high - gap.elo > 150


def test_chance_better_agrees_with_the_interval_of_the_gap():
    ratings = rate(simulated("solitaire", deals=60))
    bots, chances = ratings.table["bot"], ratings.table["chance_better"]
    for better, worse, chance in zip(bots, bots[1:], chances, strict=False):
        assert (ratings.difference(better, worse).low > 0) == (chance > 0.975)
    assert chances.iloc[-1] is pd.NA


def test_anchor_moves_the_scale_and_keeps_the_gaps():
    seats = simulated("solitaire")
    free, pinned = by_bot(seats), by_bot(seats, anchor=("bot001", 1000))
    assert free["elo"].mean() == pytest.approx(1500)
    assert list(pinned.loc["bot001", ["elo_low", "elo", "elo_high"]]) == pytest.approx([1000] * 3)
    assert (free["elo"] - pinned["elo"]).std() == pytest.approx(0, abs=1e-9)


def test_anchor_without_a_rating_is_reported():
    ratings = rate(seats_of("a > b > c", withdrawn="c"), anchor=("c", 0))
    assert ratings.table["elo"].mean() == pytest.approx(1500)
    assert 'anchor "c" has no rating' in ratings.warnings[0]


def test_groups_that_never_met_are_rated_apart():
    ratings = rate(seats_of("a > b", "x > y > z"))
    table = ratings.table
    assert list(table["bot"]) == list("xyzab")
    assert list(table["rank"]) == [1, 2, 3, 1, 2]
    assert list(table.groupby("group")["elo"].mean()) == pytest.approx([1500, 1500])
    assert table["chance_better"][2] is pd.NA
    assert ratings.difference("a", "x") is None
    assert "2 groups that never met" in ratings.warnings[0]


def test_partners_who_never_part_share_the_credit_without_an_interval():
    ratings = rate(seats_of(*["a+b > c+d"] * 20, *["c+d > a+b"] * 10))
    table = ratings.table.set_index("bot")
    assert table["elo"]["a"] == pytest.approx(table["elo"]["b"])
    assert table["elo"]["a"] > table["elo"]["c"]
    assert table["elo_low"].isna().all()
    assert "share the credit" in ratings.warnings[0]


def test_bot_in_both_seats_of_a_side_is_rated_as_if_alone():
    alone = rate(seats_of("a > b", "a > b", "b > a"))
    doubled = rate(seats_of("a+a > b+b", "a+a > b+b", "b+b > a+a"))
    pd.testing.assert_frame_equal(doubled.table, alone.table)


def test_bot_is_not_compared_with_itself():
    row = by_bot(seats_of("a > a > b")).loc["a"]
    assert (row["games"], row["win_rate"]) == (1, 1)


def test_win_rate_counts_a_draw_as_half():
    ratings = rate(seats_of("a = b > c"))
    assert list(ratings.table["win_rate"]) == [0.75, 0.75, 0]
    assert record(ratings, "a", "b") == (0, 1, 0)
    assert record(ratings, "c", "a") == (0, 0, 1)


def test_solitaire_is_compared_by_score_within_a_deal_with_forfeits_last():
    ratings = rate(solitaire_of({"a": 5, "b": 3}, {"a": 50, "b": 50}, {"a!": 40, "b": 0}))
    assert record(ratings, "a", "b") == (1, 1, 1)
    assert "a forfeited 1 game." in ratings.warnings[0]


def test_innocent_partner_loses_only_the_forfeited_game_from_its_record():
    ratings = rate(seats_of("c+d > a!+b, a+c > b+d, b+c > a+d"))
    assert record(ratings, "b", "c") == (0, 0, 1)
    assert record(ratings, "b", "d") == (1, 0, 0)
    assert record(ratings, "a", "c") == (0, 0, 2)
    assert ratings.warnings[-1].endswith("That leaves out 1 game: 1 for b.")


def test_sides_that_forfeit_are_level_whichever_failed_first():
    ratings = rate(seats_of("c > a! > b!"))
    assert record(ratings, "a", "b") == (0, 1, 0)
    assert record(ratings, "c", "a") == (1, 0, 0)


def test_game_that_both_sides_forfeit_is_left_out_once():
    ratings = rate(seats_of("c!+d > a!+b, c+d > a!+b, c+d > a!+b!"))
    assert ratings.warnings[-1].endswith("That leaves out 2 games: 2 for b, 1 for d.")


def test_games_beside_a_withdrawn_partner_are_counted_as_left_out():
    ratings = rate(seats_of("a+x > b+c, a+b > c+x!", withdrawn="x"))
    assert ratings.warnings[-1].endswith("That leaves out 2 games: 1 for a, 1 for c.")


def test_bot_that_is_its_own_partner_has_nothing_left_out():
    assert len(rate(seats_of("b+b > a!+a!")).warnings) == 1


def mixed_with_forfeits(**wins_with_x):
    """With each partner, x forfeits one game of five and wins this many of the other four."""
    games = []
    for partner, wins in wins_with_x.items():
        rivals = "+".join(sorted(wins_with_x.keys() - {partner}))
        games += [f"{rivals} > x!+{partner}", *[f"x+{partner} > {rivals}"] * wins]
        games += [f"{rivals} > x+{partner}"] * (4 - wins)
    return by_bot(seats_of(*[",".join(games)] * 20))


def test_equal_partners_of_a_faulty_bot_stay_level_and_it_pays():
    table = mixed_with_forfeits(a=2, b=2, c=2)
    assert list(table["win_rate"]) == pytest.approx([8 / 14] * 3 + [6 / 15])
    assert table["elo"]["a"] == pytest.approx(table["elo"]["b"]) == table["elo"]["c"]
    assert table["elo_high"]["x"] < table["elo_low"]["a"]


def test_stronger_partner_of_a_faulty_bot_stays_ahead():
    table = mixed_with_forfeits(a=1, b=3, c=1)
    assert table["elo_low"]["b"] > table["elo_high"].drop("b").max()


def test_bot_that_forfeits_with_every_partner_still_loses():
    ratings = rate(seats_of("c+d > a!+b, b+d > a!+c, b+c > a!+d"))
    assert ratings.table["bot"].iloc[-1] == "a"
    assert list(ratings.table["win_rate"]) == [1, 1, 1, 0]


def test_withdrawn_bot_is_last_and_affects_nobody():
    table = rate(seats_of("x > a > b", "b > x > a", "a+x > b+b", withdrawn="x")).table
    without = rate(seats_of("a > b", "b > a")).table
    assert table["bot"].iloc[-1] == "x"
    assert table.iloc[-1][["rank", "elo"]].isna().all()
    columns = ["elo", "elo_low", "win_rate"]
    pd.testing.assert_frame_equal(table[columns][:2], without[columns])
