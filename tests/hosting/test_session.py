import pytest

from referee.games.registry import find_game
from referee.hosting.dialogue.hosted import hosted_player
from referee.hosting.limits import Limits
from referee.hosting.process.host import Host
from referee.hosting.program.manifest import builtin_program, program_at
from referee.protocol import MESSAGE_BYTES, TimeControl
from referee.protocol.questions import Questioner
from referee.protocol.turns import write_batch
from referee.protocol.v1 import referee_pb2 as pb
from referee.protocol.v1.lazy_pb2 import LazyTurn
from referee.tools.reproduce import SavedTurn

PATIENT = Limits(move_time=120, start_time=120)


def turns_at(rules, count):
    """The largest turn, with the seeds 0, 1 and so on."""
    state = rules.largest_turn()
    message = LazyTurn.FromString(
        Questioner(rules, state, b"", TimeControl()).question(1).message()
    )
    turns = []
    for message.seed in range(count):
        turns.append(SavedTurn(message.SerializeToString()))
    return turns


def small_turns(count):
    return turns_at(find_game("yukon").create(), count)


def ask(program, turns):
    with Host(PATIENT) as host:
        player = hosted_player(host, program)
        try:
            return player.ask(turns)
        finally:
            player.close()


def script(tmp_path, body):
    file = tmp_path / "bot.py"
    file.write_text(f"import os, time\nfrom referee import sdk\n{body}\nsdk.run(choose)\n")
    return program_at(file)


@pytest.mark.slow
def test_the_opening_hand_of_32362_moves_reaches_a_bot_and_is_answered(tmp_path):
    turns = turns_at(find_game("zheng-fen").create(3), 3)
    last = script(tmp_path, "def choose(turn): return str(turn.legal[32_361])")
    answers, faults = ask(last, turns)
    assert (turns[0].moves, answers.choices, faults) == (32_362, [32_361] * 3, {})
    assert ask(builtin_program("greedy"), turns[:1])[1] == {}


def test_a_message_holds_as_many_turns_as_fit_in_a_megabyte():
    turn = small_turns(1)[0].message()
    turns = [turn + pb.Turn(seed=seed).SerializeToString() for seed in range(30_000)]
    message, size = write_batch(5, turns)
    parsed = pb.Turns.FromString(message)
    assert 0.9 * MESSAGE_BYTES < len(message) <= MESSAGE_BYTES
    assert (parsed.first_turn, [turn.seed for turn in parsed.turns]) == (5, list(range(size)))


@pytest.mark.slow
def test_a_slow_turn_is_timed_apart_from_the_quick_ones_around_it(tmp_path):
    body = """
calls = iter(range(99))
def choose(turn):
    time.sleep(1 if next(calls) == 10 else 0)
    return turn.legal[0]
"""
    answers, _ = ask(script(tmp_path, body), small_turns(20))
    times = answers.microseconds
    assert max(range(20), key=times.__getitem__) == 10


@pytest.mark.slow
def test_when_no_turn_fails_alone_the_oldest_forfeits(tmp_path):
    body = """
def choose_all(turns):
    return os._exit(1) if len(turns) > 1 else [turns[0].legal[1]]
sdk.run_batch(choose_all)
"""
    answers, faults = ask(script(tmp_path, body), small_turns(5))
    assert (list(faults), faults[0].kind) == ([0], "crash")
    assert answers.choices[1:] == [1] * 4


@pytest.mark.slow
def test_when_a_batch_raises_the_turn_that_fails_alone_forfeits(tmp_path):
    body = """
import random
def choose_all(turns):
    assert all(turn.rng.random() != random.Random(3).random() for turn in turns)
    return [turn.legal[1] for turn in turns]
sdk.run_batch(choose_all)
"""
    answers, faults = ask(script(tmp_path, body), small_turns(5))
    assert (list(faults), faults[3].kind, answers.choices[:3]) == ([3], "error", [1] * 3)
