"""Forfeits, withdrawals, and bots that never start."""

import shutil

import pytest

from referee.contest.entries import storage
from referee.store.reader import open_store
from tests.cups import BOTS, Cup, bot, builtin, referee

OTHERS = [builtin("greedy"), builtin("random")]


@pytest.mark.slow
def test_a_forfeit_is_placed_last_and_the_other_seats_get_a_result(tmp_path):
    cup = Cup(tmp_path, [*OTHERS, bot("misbehaving", "raise_error", 0.03, name="bad")], deals=4)
    done = cup.run()
    faults = {int(fault["game"]): int(fault["turn"]) for fault in cup.export("faults")}
    assert 0 < len(faults) < 12
    for game in cup.games():
        seat, (hand,) = game["bots"].index("bad"), game["hands"]
        assert game["forfeits"] == [each == seat and game["game"] in faults for each in range(3)]
        assert sum(game["scores"]) == 100
        if turn := faults.get(game["game"]):
            assert game["places"][seat] == 3
            later = zip(hand["moves"][turn - 1 :], hand["by"][turn - 1 :], strict=True)
            assert {by for (mover, _), by in later if mover == seat} <= {"stand-in", "rules"}
    assert done.stderr.count("Traceback") == 1
    assert "logs/bad.log" in done.stderr
    assert "Forfeits count as losses" in done.stderr
    assert cup.standings()["bad"]["faults"] == len(faults)
    referee("verify", cup.results)


def test_a_bot_at_max_faults_is_withdrawn_and_the_others_are_rated_without_it(tmp_path):
    bad = bot("misbehaving", "raise_error", 1, name="bad")
    cup = Cup(tmp_path, [bad, *OTHERS], deals=30, limits={"max_faults": 3})
    results = cup.simulate()
    last = results.standings.iloc[-1]
    assert (last["bot"], last["faults"], last["withdrawn"]) == ("bad", 3, "reached max_faults = 3")
    assert results.standings[["rank", "elo"]].isna().to_numpy().tolist() == [[0, 0], [0, 0], [1, 1]]
    assert set(results.head_to_head["opponent"]) == {"greedy", "random"}
    assert len(cup.games()) == 90
    assert cup.problems() == []


@pytest.mark.slow
def test_where_a_bot_is_withdrawn_does_not_depend_on_workers_or_on_raising_deals(tmp_path):
    def cup(name, deals):
        bots = [*OTHERS, bot("misbehaving", "raise_error", 0.02, name="bad")]
        return Cup(tmp_path / name, bots, deals=deals, limits={"max_faults": 4})

    one, two, raised = cup("one", 10), cup("two", 10), cup("raised", 1)
    faults = one.simulate().faults[["game", "turn"]]
    raised.simulate()
    assert len(faults) == 4
    assert two.simulate(workers=3, losses=0.2).faults[["game", "turn"]].equals(faults)
    assert raised.edit(deals=10).simulate().faults[["game", "turn"]].equals(faults)
    assert one.games() == two.games() == raised.games()


def test_a_worker_stops_asking_a_bot_that_has_gone_out(tmp_path):
    bots = [bot("misbehaving", "raise_error", 0.002, name="bad")]
    cup = Cup(tmp_path, bots, game="yukon-solitaire", deals=200, limits={"max_faults": 5})
    assert len(cup.simulate().faults) == 5
    with open_store(cup.results) as store:
        played_in_vain = [game for game in store.every_play() if not game.play.stand_ins]
    assert len(played_in_vain) < 100 < max(len(unit.pairings) for unit in cup.pool.units)


def test_raising_max_faults_brings_a_bot_back(tmp_path):
    bots = [bot("misbehaving", "raise_error", 0.01, name="bad")]
    cup = Cup(tmp_path, bots, game="yukon-solitaire", deals=8, limits={"max_faults": 1})
    assert cup.simulate().standings["withdrawn"][0]
    results = cup.edit(limits={"max_faults": 20}).simulate()
    assert not results.standings["withdrawn"][0]
    assert results.seats["forfeit"].sum() == len(results.faults) > 1


@pytest.mark.slow
def test_a_listed_bot_that_cannot_start_stops_the_run_before_any_game(tmp_path):
    cup = Cup(tmp_path, [*OTHERS, bot("unstartable")])
    told = cup.run(status=2).stderr
    assert '"unstartable" cannot start: it exited with status 1' in told
    assert "unstartable.py\n" in told
    assert "ImportError: no module named torch" in told
    assert cup.games() == []
    assert len(cup.edit(bots=OTHERS, seed=8, deals=1).play().seats) == 9

    before = cup.games()
    cup.edit(bots=[*OTHERS, bot("unstartable")]).run(status=2)
    assert cup.games() == before


def test_a_submission_that_cannot_start_is_withdrawn(tmp_path):
    cup = Cup(tmp_path, OTHERS, sandbox=False)
    (staged := tmp_path / "staged").mkdir()
    shutil.copy(BOTS / "unstartable.py", staged / "bot.py")
    storage.enter(cup.file, "unstartable", staged)
    standings = cup.simulate().standings.set_index("bot")
    assert standings["withdrawn"]["unstartable"].startswith("could not start")
    assert standings["elo"].notna().tolist() == [True, True, False]
