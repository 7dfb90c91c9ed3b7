"""The endless stream of blocks, on scripted bots."""

import pickle

import pytest

from referee import load_results
from referee.contest.ladder.jobs import ChallengeJob
from referee.contest.ladder.plan import ladder_plan
from referee.errors import InputError
from referee.runner.logs import log_path
from referee.store.reader import open_store
from tests.cups import Cup, builtin
from tests.ladders import ScriptedLadder

pytestmark = pytest.mark.slow


@pytest.fixture
def club(tmp_path):
    with ScriptedLadder(tmp_path) as ladder:
        yield ladder


@pytest.mark.parametrize(
    "keys",
    [
        {"game": "zheng-fen", "players": 4},
        {"game": "yukon", "players": 4, "seating": "mixed"},
        {"game": "yukon-solitaire", "players": None},
    ],
    ids=lambda keys: keys["game"],
)
def test_every_entry_is_rated_against_a_pinned_house_bot_and_the_store_verifies(tmp_path, keys):
    with ScriptedLadder(tmp_path, **keys) as club:
        for name in ("ann", "bob", "cy"):
            club.enter(name)
        board = club.play(games=60)
        assert {"ann v1", "bob v1", "cy v1"} <= board.ratings.keys()
        assert board.ratings["greedy"].elo == 1500
        assert not club.problems()
        deals = [deal for block in club.blocks() for deal in block.deals]
        assert len(set(deals)) == len(deals)


def test_a_new_version_is_compared_with_the_old_one_whose_games_stay(club):
    club.enter("ann")
    club.play(games=60)
    club.enter("ann")
    played = club.play(games=60).ratings["ann v1"].games
    board = club.play(games=20)
    old, new = board.ratings["ann v1"], board.ratings["ann v2"]
    assert old.games == played
    assert (old.gain, new.gain.earlier) == (None, 1)
    assert new.gain.lead == pytest.approx(new.elo - old.elo)
    assert new.gain.margin > 0
    standings = load_results(club.folder).standings.set_index("bot")
    assert standings["elo"]["ann v2"] == pytest.approx(new.elo)


def test_blocks_in_play_are_finished_after_lost_workers_and_restarts(club):
    for name in ("ann", "bob"):
        club.enter(name)
    for _ in range(3):
        club.play(games=7, losses=0.3)
        begun = [block.number for block in club.blocks() if not block.ended]
        club.restart()
    assert begun
    club.play(until=lambda: all(b.ended for b in club.blocks() if b.number in begun))
    assert not any(block.abandoned for block in club.blocks())
    assert not club.problems()


def test_a_version_that_keeps_failing_is_paused_with_the_reason_and_can_be_resumed(club):
    club.enter("ann")
    club.enter("bob", "raise_error", "1")
    club.play(until=lambda: club.shared.field.paused)
    assert "in the latest it failed on purpose" in club.shared.field.paused["bob v1"]
    club.restart()
    seen = len(club.blocks())
    assert "bob v1" not in club.play(games=30).ratings
    assert not any("bob v1" in block.table for block in club.blocks()[seen:])
    assert not club.problems()

    club.shared.resumed.add("bob v1")
    club.play(until=lambda: any("bob v1" in block.table for block in club.blocks()[seen:]))
    assert not club.shared.field.paused


def test_deals_against_a_paused_version_do_not_count_towards_a_rank(club):
    club.enter("ann"), club.enter("bob")
    club.play(games=20)
    before = club.play(games=80)
    club.ladder.work._stored_field.pause("bob v1", "failed")
    after = club.play()
    assert after.games == before.games - before.ratings["bob v1"].games
    assert after.ratings["ann v1"].deals < before.ratings["ann v1"].deals


def test_a_version_of_unknown_speed_is_not_given_most_of_the_workers(club):
    for number in range(6):
        club.enter(f"old {number}")
    club.play(games=150)
    club.enter("new")
    work = club.ladder.work.dispatcher(None)
    tables = [work.take(worker, 12)[0].bots for worker in range(12)]
    assert sum("new v1" in table for table in tables) == 1


def test_in_a_rush_of_newcomers_blocks_are_finished_before_more_are_begun(club):
    for number in range(12):
        club.enter(f"new {number}")
    for _ in range(6):
        club.play(games=15)
        assert sum(not block.ended for block in club.blocks()) <= 4


def test_a_withdrawn_entry_plays_no_more(club):
    club.enter("ann"), club.enter("bob")
    club.play(games=10)
    club.shared.field.withdraw("bob", "copied")
    club.shared.refresh("bob")
    seen = len(club.blocks())
    club.play(games=30)
    assert {bot for block in club.blocks()[seen:] for bot in block.table} >= {"ann v1"}
    assert not any("bob v1" in b.table for b in club.blocks() if b.number > seen or not b.ended)


def test_games_that_were_asked_for_are_played_once_and_never_rated(tmp_path):
    with ScriptedLadder(tmp_path, ladder={"min_deals": 1, "settled_deals": 1}) as club:
        club.enter("ann"), club.enter("bob")
        before = club.play(games=1000).games
        jobs = club.shared.jobs
        jobs.waiting = [ChallengeJob(1, "ann", "bob"), ChallengeJob(2, "bob", "nobody")]
        club.shared.refresh()
        assert club.play(games=1000).games == before
        asked = club.blocks()[-1]
        assert (asked.rated, asked.table, bool(asked.ended)) == (False, ("ann v1", "bob v1"), True)
        assert jobs.taken == {1: asked.number, 2: None}

        del jobs.taken[1]  # As if the server had been killed before it could note that.
        club.shared.refresh()
        club.play(games=1000)
        assert (club.blocks()[-1], jobs.taken[1]) == (asked, asked.number)
        assert not club.problems()


def test_what_a_bot_prints_reaches_its_log_only_when_the_block_has_ended(club):
    club.enter("ann")
    work, log = club.ladder.work.dispatcher(None), log_path(club.folder, "ann v1")
    games = [pairing.game for pairing in work.take("worker", 1)]
    work.keep_output(games, {"ann v1": b"I hold the ace"})
    assert not log.exists()
    work.abandon_open_blocks()
    assert log.read_bytes() == b"I hold the ace"


def test_workers_get_the_keys_of_their_own_deals_and_never_the_seed(club):
    club.enter("ann")
    club.play(games=10)
    with open_store(club.folder) as store:
        seed = store.settings.seed
    assert club.pool.units
    assert seed.encode() not in pickle.dumps([club.pool.units, club.pool._setup])


def test_a_version_whose_files_were_edited_does_not_play_under_its_old_name(club):
    entry = club.enter("ann")
    club.play(games=4)
    (entry.folder / "bot.py").write_text("# another bot")
    club.restart()
    club.play(games=4)
    assert club.ladder.work.played == 0


def test_the_game_can_change_until_a_block_is_planned(club):
    club.cup.edit(players=3)
    club.restart()
    club.enter("ann")
    club.play(games=3)
    club.cup.edit(players=4)
    with pytest.raises(InputError, match="players was 3 and is now 4"):
        club.restart()


@pytest.mark.parametrize(
    ("obstacle", "keys", "words"),
    [
        ("bubblewrap is not installed", {}, "always run in the sandbox, but bubblewrap"),
        (None, {"sandbox": False}, "always run in the sandbox. Remove that line"),
        (None, {"bots": [builtin("greedy", "x v2")]}, "reads like an entry's version"),
        (None, {"ladder": {"url": "https://example.org/ladder"}}, "with no path"),
        (None, {"ladder": {"time_zone": "Europe/Pariss"}}, '"Europe/Paris"'),
    ],
)
def test_a_file_that_cannot_be_a_ladder_is_refused(tmp_path, monkeypatch, obstacle, keys, words):
    monkeypatch.setattr("referee.hosting.process.sandbox.obstacle", lambda: obstacle)
    cup = Cup(tmp_path, **{"bots": None} | keys)
    with pytest.raises(InputError, match=words):
        ladder_plan(cup.file, tmp_path / "ladder")


def test_a_version_is_compared_with_the_one_that_it_replaced(club):
    for _ in range(2):
        club.enter("ann")
        club.play(games=60)
    club.shared.field.go_back("ann", 1)
    club.enter("ann")
    ratings = club.play(games=60).ratings
    assert [ratings[f"ann v{number}"].gain.earlier for number in (2, 3)] == [1, 1]


def test_a_fault_counts_once_where_a_bot_is_its_own_partner(tmp_path):
    with ScriptedLadder(tmp_path, rules={"hands": 1, "partnerships": True}) as club:
        club.enter("ann", "raise_error", "0.004")
        club.play(games=100, until=lambda: all(block.ended for block in club.blocks()[:-1]))
        board, results = club.play(), load_results(club.folder)
        faults = results.faults["game"].isin(results.seats["game"]).sum()
        assert board.ratings["ann v1"].faults == faults == results.seats["forfeit"].sum() / 2 > 0
