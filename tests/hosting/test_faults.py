"""Each way of misbehaving costs the games in which it happens, and no others."""

import pytest

from referee import InputError
from referee.runner.logs import LOG_BYTES
from tests.cups import Cup, bot, living

pytestmark = pytest.mark.slow

RATE = 0.002


def solitaire(folder, entry, **limits):
    bots = [entry | {"name": "bad"}]
    return Cup(
        folder, bots, game="yukon-solitaire", deals=8, rules={"stall_limit": 30}, limits=limits
    )


@pytest.fixture(scope="module")
def well_behaved(tmp_path_factory):
    cup = solitaire(tmp_path_factory.mktemp("good"), bot("misbehaving", "behave", RATE))
    assert cup.play().faults.empty
    return cup.games()


@pytest.fixture(scope="module")
def strikes(tmp_path_factory, well_behaved):
    """The games when a bot fails in the plainest way, and each failure's game and turn."""
    cup = solitaire(tmp_path_factory.mktemp("raise"), bot("misbehaving", "raise_error", RATE))
    where = cup.play().faults[["game", "turn"]].to_numpy().tolist()
    games = cup.games()
    assert 1 <= len(where) <= 3
    differing = [a["game"] for a, b in zip(games, well_behaved, strict=True) if a != b]
    assert differing == [game for game, _ in where]
    return games, where


@pytest.mark.parametrize(
    ("script", "how", "kind", "told"),
    [
        ("misbehaving", "raise_error", "error", 'raise ZeroDivisionError("on purpose")'),
        ("misbehaving", "return_nonsense", "error", "must return one of turn.legal"),
        ("misbehaving", "return_illegal_move", "error", "IllegalMove"),
        ("misbehaving", "read_stdin", "error", "EOFError"),
        ("misbehaving", "exit_politely", "crash", "status 3 goodbye"),
        ("misbehaving", "exit_at_once", "crash", "status 0"),
        ("misbehaving", "get_killed", "crash", "signal 9"),
        ("misbehaving", "segfault", "crash", "signal 11"),
        ("misbehaving", "garble", "crash", "\ufffd not UTF-8"),
        ("misbehaving", "die_leaving_child", "crash", "status 4"),
        ("misbehaving", "hang", "timeout", "s of CPU time) about to hang"),
        ("misbehaving", "ignore_sigterm", "timeout", "move_time = 2 s"),
        ("misbehaving", "hoard_memory", "memory", "memory_mb = 200"),
        ("misbehaving", "hoard_in_child", "memory", "memory_mb = 200"),
        ("raw", "out_of_range", "illegal", "the legal moves are 0 to"),
        ("raw", "out_of_turn", "protocol", "was due"),
        ("raw", "too_many", "protocol", "1000 answers"),
        ("raw", "empty", "protocol", "without an answer"),
        ("raw", "garbage", "protocol", "no BotMessage"),
        ("raw", "huge", "protocol", "2,000,000 bytes"),
        ("raw", "enormous", "disconnect", "stream"),
        ("raw", "close_stream", "disconnect", "closed its stream"),
        ("lines", "raise_error", "crash", 'raise ZeroDivisionError("on purpose")'),
        ("lines", "exit_politely", "crash", "status 3 goodbye"),
        ("lines", "exit_at_once", "crash", "status 0"),
        ("lines", "get_killed", "crash", "signal 9"),
        ("lines", "segfault", "crash", "signal 11"),
        ("lines", "garble", "crash", "\ufffd not UTF-8"),
        ("lines", "die_leaving_child", "crash", "status 4"),
        ("lines", "hang", "timeout", "s of CPU time) about to hang"),
        ("lines", "ignore_sigterm", "timeout", "move_time = 2 s"),
        ("lines", "hoard_memory", "memory", "memory_mb = 200"),
        ("lines", "hoard_in_child", "memory", "memory_mb = 200"),
        ("lines", "out_of_range", "illegal", "the legal moves are 0 to"),
        ("lines", "negative", "illegal", "moves count from 0"),
        ("lines", "twice", "protocol", "for one turn"),
        ("lines", "stray_print", "protocol", 'printed "thinking hard" where the number'),
        ("lines", "stray_count", "protocol", 'printed "2 moves look good" and then'),
        ("lines", "move_text", "protocol", '"KH-F" where the number of a legal move was due'),
        ("lines", "empty", "protocol", "printed an empty line"),
        ("lines", "garbage", "protocol", "\ufffd\ufffd\\u001b[2J"),
        ("lines", "huge", "protocol", "a line of more than 1 MB"),
        ("lines", "no_newline", "timeout", "but no newline"),
        ("lines", "no_flush", "timeout", "flush standard output"),
        ("lines", "close_stream", "disconnect", "closed its standard output"),
    ],
)
def test_a_fault_costs_its_own_game_alone(tmp_path, strikes, script, how, kind, told):
    # The test would never end if anything but a hang had to wait for its deadline.
    move_time = 2 if kind == "timeout" else 100_000
    (pids := tmp_path / "pids").mkdir()
    cup = solitaire(tmp_path, bot(script, how, RATE, pids), move_time=move_time, memory_mb=200)
    results = cup.play()
    faults = results.faults

    assert (cup.games(), faults[["game", "turn"]].to_numpy().tolist()) == strikes
    assert set(faults["kind"]) == {kind}
    assert told in f"{faults['message'][0]} {faults['output'][0]}"
    assert (faults["seconds"] >= (2 if kind == "timeout" else 0)).all()
    assert results.standings["faults"].tolist() == [len(faults)]
    assert not living(pids)


def test_answering_twice_is_a_fault_and_never_a_move(tmp_path, well_behaved):
    cup = solitaire(tmp_path, bot("raw", "twice", RATE))
    faults = cup.play().faults
    assert set(faults["kind"]) == {"protocol"}
    spared = [game for game in well_behaved if game["game"] not in set(faults["game"])]
    assert len(spared) == len(well_behaved) - len(faults)
    assert all(game in cup.games() for game in spared)


@pytest.mark.parametrize("script", ["misbehaving", "lines"])
def test_a_flood_of_output_is_no_fault_and_the_log_is_capped(tmp_path, well_behaved, script):
    cup = solitaire(tmp_path, bot(script, "flood", 0.02))
    cup.play()
    log = (cup.results / "logs/bad.log").read_bytes()
    assert cup.games() == well_behaved
    assert b"flood flood" in log
    assert len(log) <= LOG_BYTES


@pytest.mark.parametrize("script", ["misbehaving", "lines"])
def test_children_are_ended_with_their_bot(tmp_path, script):
    (pids := tmp_path / "pids").mkdir()
    cup = solitaire(tmp_path, bot(script, "leave_children", RATE, pids))
    assert cup.play().faults.empty
    assert len(list(pids.iterdir())) >= 3
    assert not living(pids)


def test_a_bot_gets_one_turn_a_message_unless_it_asks_for_more(tmp_path, well_behaved):
    cup = solitaire(tmp_path, bot("raw", "no_batches", 0))
    cup.play()
    assert cup.games() == well_behaved


@pytest.mark.parametrize(
    ("how", "reason"),
    [
        ("wrong_token", "UNAUTHENTICATED wrong token"),
        ("wrong_version", "FAILED_PRECONDITION the referee speaks protocol version 1, not 2"),
    ],
)
def test_a_bad_hello_is_refused_with_the_reason(tmp_path, how, reason):
    with pytest.raises(InputError, match="was refused") as refusal:
        solitaire(tmp_path, bot("raw", how, 0)).play()
    assert reason in str(refusal.value)


def test_a_token_works_once(tmp_path, well_behaved):
    cup = solitaire(tmp_path, bot("raw", "reuse_token", 0))
    cup.play()
    assert "UNAUTHENTICATED this token has been used" in (cup.results / "logs/bad.log").read_text()
    assert cup.games() == well_behaved


def test_start_time_is_apart_from_move_time(tmp_path):
    assert (
        solitaire(tmp_path / "a", bot("unstartable", "slow", 2.5), move_time=2).play().faults.empty
    )
    with pytest.raises(InputError, match=r"took longer than start_time = 0\.5 s"):
        solitaire(tmp_path / "b", bot("unstartable", "slow", 600), start_time=0.5).play()
