import shutil
from pathlib import Path

import pytest

from referee import load_results
from referee.report.page import write_anonymous_report, write_report
from referee.store import aliases
from referee.store.anonymous import UNNAMED, open_anonymous
from referee.store.dataframes import results_of
from referee.store.reader import open_store
from tests.contest.grading.contests import contest, enter_version, words_of
from tests.cups import builtin
from tests.report.cast import SEED, altered, everything_in, recordings_in

pytestmark = pytest.mark.slow

NAMES = [f"Team {number:02}" for number in range(1, 6)]
RELEASED = Path(__file__).parents[2] / "store/format-1"


def aliases_in(results):
    with open_store(results) as store:
        return aliases.aliases(store)


def anonymous(results, warnings=None):
    return write_anonymous_report(results, None, pytest.fail if warnings is None else warnings)


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """Team 02 fails now and then, and Team 05 until it is withdrawn."""
    keys = {"name": "Team 03 against all", "anchor": {"bot": "Team 01", "elo": 1000}, "deals": 1}
    keys |= {"limits": {"max_faults": 12}}
    cup = contest(tmp_path_factory.mktemp("organiser"), [builtin("greedy", "yardstick")], **keys)
    for name, fault_rate in zip(NAMES, (0, 0.01, 0, 0, 1), strict=True):
        enter_version(cup, name, fault_rate)
    cup.simulate()
    results = cup.simulate(replay_faults=["Team 02"])
    assert set(results.faults["bot"]) == {"Team 02", "Team 05"}
    assert list(results.standings.query("withdrawn != ''")["bot"]) == ["Team 05"]
    return cup


def test_page_holds_nothing_of_an_entrant_that_the_ordinary_one_does(cup, tmp_path):
    script = """
        UPDATE faults SET output = 'Traceback of mine';
        UPDATE bots SET withdrawn = 'could not start: it said a secret' WHERE withdrawn != '';
    """
    results = altered(cup, tmp_path, script)
    with open_store(results) as store:
        private = [*NAMES, *(bot.version for bot in store.field)]
    private += ["The Author", "Traceback of mine", "on purpose", "a secret", "reproduce DIR"]
    ordinary, page = everything_in(write_report(results)), everything_in(anonymous(results))
    assert [text for text in private if text not in ordinary] == []
    assert [text for text in (*private, SEED, "organiser0", "bot.py") if text in page] == []
    assert all(name in page for name in ("yardstick", *aliases_in(results).values()))
    assert f"of {aliases_in(results)['Team 02']}" in page  # In the note on replayed games.


def test_figures_are_those_of_the_ordinary_standings(cup):
    with open_anonymous(cup.results) as store:
        standings = results_of(store).standings.set_index("bot")
    expected = load_results(cup.results).standings.set_index("bot").rename(store.aliases)
    assert list(standings.index) == list(expected.index)
    for column in ("elo", "elo_low", "games", "win_rate", "mean_score", "faults"):
        assert list(standings[column].dropna()) == pytest.approx(list(expected[column].dropna()))


def test_neither_the_store_nor_the_ordinary_report_is_touched(cup, tmp_path):
    results = altered(cup, tmp_path, "")
    before = {file: file.read_bytes() for file in (write_report(results), *results.iterdir())}
    assert anonymous(results).name == "report-anonymous.html"
    assert {file: file.read_bytes() for file in before} == before


def test_nobody_is_named_at_the_table_of_a_withdrawn_bot(cup):
    out = aliases_in(cup.results)["Team 05"]
    games = recordings_in(anonymous(cup.results)).values()
    met = [game for game in games if out in (seat["bot"] for seat in game["seats"])]
    assert {seat["bot"] for game in met for seat in game["seats"]} == {out, "yardstick", UNNAMED}
    assert {reason for game in met for reason in game["reasons"]} == {"fault"}


def test_order_of_games_and_deals_is_not_that_of_the_alphabet(tmp_path):
    cup = contest(tmp_path, game="yukon", players=4, deals=1)
    for name in NAMES:
        enter_version(cup, name)
    cup.simulate()
    real = {alias: name for name, alias in aliases_in(cup.results).items()}

    def tables(page, key):
        games = sorted(recordings_in(page).values(), key=lambda game: game[key])
        return [sorted({real.get(s["bot"], s["bot"]) for s in game["seats"]}) for game in games]

    for key in ("game", "deal"):
        ordinary, shown = (
            tables(write_report(cup.results), key),
            tables(anonymous(cup.results), key),
        )
        assert ordinary == sorted(ordinary) == sorted(shown) != shown


def test_aliases_outlast_a_late_entrant_and_a_resubmission_though_they_collide(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(aliases, "_alias", lambda lot: f"Bird {lot[0] % 5}")
    cup = contest(tmp_path, game="yukon-solitaire", deals=1, rules={"stall_limit": 5})
    for name in NAMES[1:]:
        enter_version(cup, name)
    cup.simulate()
    before = aliases_in(cup.results)
    enter_version(cup, NAMES[0])
    enter_version(cup, NAMES[1], code="# Mended")
    cup.simulate()
    after = aliases_in(cup.results)
    assert before.items() < after.items()
    assert len(set(after.values())) == len(NAMES)


def test_another_seed_gives_other_aliases(cup, tmp_path):
    script = """UPDATE settings SET value = '"another"' WHERE key = 'seed'"""
    ours, others = aliases_in(cup.results), aliases_in(altered(cup, tmp_path, script))
    assert not {*ours.values()} & {*others.values()}


@pytest.mark.parametrize("game", ["yukon", "zheng-fen", "yukon-solitaire"])
def test_results_of_the_first_release_are_shown_with_a_warning_of_their_short_seed(game, tmp_path):
    results, warnings = Path(shutil.copytree(RELEASED / game, tmp_path / game)), []
    page = anonymous(results, warnings.append)
    assert aliases_in(results) == {"flaky": "Khaki Quail 93"}  # As in every later release.
    assert "greedy" in words_of(page)
    assert "flaky" not in everything_in(page)
    assert "seed is short" in warnings[0]


def test_who_meets_whom_and_who_plays_first_follow_from_the_seed_and_not_the_alphabet(tmp_path):
    def first_tables(seed, **keys):
        bots = [builtin("random", name) for name in "abcdefgh"]
        cup = contest(tmp_path / f"{seed}{keys}", bots, seed=seed, deals=1, **keys)
        cup.simulate()
        played = (pairing.bots for unit in cup.pool.units for pairing in unit.pairings)
        return list(dict.fromkeys(map(frozenset, played)))

    assert set(first_tables("one", tables=6)) != set(first_tables("two", tables=6))
    one, two = (first_tables(seed, players=4, challenger="a") for seed in ("one", "two"))
    assert set(one) == set(two)
    assert set(one[:16]) != set(two[:16])


@pytest.mark.parametrize("pairs", ["'1,2', '3,4'", "'1,3', '2,4'", "'1,4', '2,3'"])
def test_groups_of_one_size_have_the_same_numbers_and_ranks_under_aliases(pairs, tmp_path):
    cup = contest(tmp_path / "cup", game="yukon", players=4, deals=1)
    for name in NAMES[:4]:
        enter_version(cup, name)
    cup.simulate()
    apart = f"""UPDATE games SET position = NULL WHERE tbl NOT IN (
        SELECT tbl FROM games WHERE substr(lineup, 1, 3) IN ({pairs}))"""
    results = altered(cup, tmp_path / "apart", apart)
    named = load_results(results).standings.set_index("bot").rename(index=aliases_in(results))
    with open_anonymous(results) as store:
        aliased = results_of(store).standings.set_index("bot")
    assert set(named["group"]) == {1, 2}
    assert named[["group", "rank"]].to_dict() == aliased[["group", "rank"]].to_dict()
