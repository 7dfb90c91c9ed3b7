"""Knowing beforehand what a run takes, and stopping it at a set time."""

import dataclasses
import itertools
import re
from collections import Counter

import pytest

from referee.cli.dry_run import print_forecast
from referee.tournament.dry_run import forecast
from referee.tournament.file.loading import load_tournament
from referee.tournament.workload import NIGHT_SECONDS
from tests.cups import Cup, builtin


def field(size):
    return [builtin("random", f"cs101-team-{number:02}") for number in range(size)]


def workload(cup):
    return forecast(load_tournament(cup.file), cup.results, 2, ()).workload


@pytest.fixture
def said(capsys):
    def said(cup):
        print_forecast(load_tournament(cup.file), cup.results, 2, ())
        return capsys.readouterr().out

    return said


@pytest.mark.parametrize(
    "change",
    [
        {},
        {"deals": 3},
        {"deals": 1},
        {"bots": field(5)},
        {"bots": field(3)},
        {"bots": [*field(3), field(4)[3] | {"args": ["new"]}]},
        {"challenger": "cs101-team-01"},
    ],
)
@pytest.mark.slow
def test_the_games_said_to_be_missing_are_those_that_a_run_then_plays(tmp_path, change):
    cup = Cup(tmp_path, field(4), game="yukon")
    cup.simulate()
    cup.pool.units.clear()
    missing = workload(cup.edit(**change)).games
    cup.simulate()
    assert missing == sum(len(unit.pairings) for unit in cup.pool.units)


@pytest.mark.parametrize("game", ["zheng-fen", "yukon", "yukon-solitaire"])
@pytest.mark.slow
def test_turns_are_foretold_before_any_game_and_then_measured(tmp_path, game):
    cup = Cup(tmp_path, field(3), game=game, deals=10)
    foretold = sum(workload(cup).turns.values())
    asked = sum(1 for _ in cup.simulate().turns())
    assert foretold == pytest.approx(asked, rel=0.3)
    assert sum(workload(cup.edit(deals=20)).turns.values()) == pytest.approx(asked)


def test_hours_go_by_the_allowed_time_until_a_bot_has_played(tmp_path, said):
    cup = Cup(tmp_path, field(3), game="yukon", deals=50, limits={"move_time": 3.6})
    before = said(cup)
    turns = int(re.search(r"turns: about (\d+)", before)[1])
    assert f"hours at the allowed 3.6 s a move: {turns / 2000:.2g}\n" in before
    assert "measured" not in before
    cup.edit(deals=2).simulate()
    assert "hours at the measured thinking times: 0.01\n" in said(cup.edit(deals=50))
    assert "(with 1 untried bot at the allowed time)" in said(cup.edit(bots=field(4)))


@pytest.mark.parametrize(
    ("keys", "move_time", "changed"),
    [
        ({"game": "yukon"}, 0.2, {"tables"}),
        ({"game": "zheng-fen", "rules": None}, 1, {"tables", "deals"}),
        ({"game": "yukon", "challenger": "cs101-team-00"}, 1, {"tables"}),
        ({"game": "yukon", "players": 4}, 2, {"deals"}),
        ({"game": "yukon-solitaire", "deals": 100}, 1, {"deals"}),
    ],
)
@pytest.mark.slow
def test_the_advice_fits_a_night_and_fills_half_of_it(tmp_path, keys, move_time, changed):
    cup = Cup(tmp_path, field(20), **{"deals": 20} | keys, limits={"move_time": move_time})
    advice = workload(cup).keys_for_a_night(workers=2)
    assert set(advice) == changed
    assert NIGHT_SECONDS < workload(cup.edit(**advice)).allowed_seconds <= 2 * NIGHT_SECONDS


def test_the_advice_never_names_too_few_tables_to_link_the_bots(tmp_path):
    def tables(move_time):
        cup = Cup(tmp_path, field(9), game="yukon", players=4, limits={"move_time": move_time})
        return (workload(cup).keys_for_a_night(workers=2) or {}).get("tables")

    advised = {tables(move_time) for move_time in (55, 90, 105, 120, 135, 200)}
    assert None in advised and min(advised - {None}) == 8


def test_shared_deals_are_foretold_to_take_more_starts(tmp_path):
    def starts(same_deals):
        cup = Cup(tmp_path, field(5), game="yukon", players=4, same_deals=same_deals)
        return forecast(load_tournament(cup.file), cup.results, 1, ()).process_starts

    # Each bot plays a shared deal at four tables in two rotations, in two seats each time.
    assert starts(False) <= 5 * 2 * 2 < 5 * 4 * 2 * 2 <= starts(True)


def test_a_huge_field_is_foretold_without_balancing_its_tables(tmp_path, monkeypatch):
    monkeypatch.setattr("referee.tournament.schedule.balance.TableSearch", None)
    expected = workload(Cup(tmp_path, field(300), tables=2000))
    assert (len(set(expected.schedule.tables)), expected.games) == (2000, 2000 * 2 * 3)


def test_no_advice_is_made_up_where_nothing_fits(tmp_path, said):
    cup = Cup(tmp_path, field(12), rules=None, limits={"move_time": 600})
    assert "not even one deal for each bot fits" in said(cup)


def interrupt(*_):
    raise KeyboardInterrupt


@pytest.mark.parametrize(("bots", "warned"), [(4, False), (30, True)])
def test_a_run_that_would_take_days_says_so_as_it_starts(
    tmp_path, monkeypatch, caplog, bots, warned
):
    monkeypatch.setattr("referee.tournament.run.StoredSchedule", interrupt)
    monkeypatch.setattr("referee.hosting.process.cores.usable_cores", lambda: 2)
    with pytest.raises(KeyboardInterrupt):
        Cup(tmp_path, field(bots), players=4, rules=None, deals=20).simulate()
    told = re.search(r"2,192,400 games are to be played, which takes up to \S+ days", caplog.text)
    assert bool(told) == bool(caplog.text) == warned


def test_submissions_are_expected_to_use_their_time(tmp_path):
    work = workload(Cup(tmp_path, field(8), rules=None, deals=20, limits={"move_time": 1}))
    strangers = [dataclasses.replace(each, submitted=True) for each in work.tournament.programs]
    contest = dataclasses.replace(work.tournament, programs=strangers)
    assert not work.takes_days(2)
    assert dataclasses.replace(work, tournament=contest).takes_days(2)


@pytest.mark.slow
def test_a_run_with_a_time_stops_with_even_games_and_can_go_on(tmp_path, monkeypatch):
    ticks = itertools.count()
    for module in ("tournament.run", "runner.coordinator", "tournament.tournament_work"):
        monkeypatch.setattr(f"referee.{module}.monotonic", lambda: next(ticks))
    cup = Cup(tmp_path, field(12), game="yukon", deals=1)
    stopped = cup.simulate(workers=2, seconds=900)
    games = Counter(stopped.seats["bot"])
    assert len(games) == 12
    assert 12 <= min(games.values()) <= max(games.values()) <= min(games.values()) + 9 < 100
    assert "not finished" in str(stopped.warnings)
    assert cup.problems() == []
    assert len(cup.simulate().seats) == 220 * 3 * 3


@pytest.mark.slow
def test_for_ends_the_command_with_the_standings_and_what_is_left(tmp_path):
    cup = Cup(tmp_path, field(2), deals=100_000)
    assert '--for: "8" is not a time' in cup.run("--for", "8", status=2).stderr
    done = cup.run("--for", "3s")
    assert re.search(r"The time is up, with [\d,]+ games to go", done.stderr)
    assert "cs101-team-01" in done.stdout
    assert (cup.results / "report.html").exists()
