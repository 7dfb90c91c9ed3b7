"""What a bot is charged for, on a scripted link."""

import pytest

from referee.hosting.faults import BotFault
from tests.scripted import ScriptedBot, Stall, compute, numbered, sleep


def one_turn(*steps, **limits):
    """The seconds charged, or the fault."""
    answers, faults = ScriptedBot(lambda _: [*steps, [0]], **limits).player().ask(numbered(1))
    return faults.get(0) or answers.microseconds[0] / 1e6


@pytest.mark.parametrize("spend", [sleep, compute])
def test_on_an_idle_machine_the_clock_is_the_wall_clock(spend):
    assert one_turn(spend(0.96)) == pytest.approx(0.96)
    fault = one_turn(spend(1.04))
    assert (fault.kind, fault.seconds) == ("timeout", pytest.approx(1, abs=0.01))


@pytest.mark.parametrize("share", [0.5, 0.05, 0.005])
def test_time_in_which_others_hold_the_core_is_not_charged(share):
    assert one_turn(compute(0.9, share)) == pytest.approx(0.9, abs=0.03)
    assert one_turn(compute(1.1, share)).kind == "timeout"


def test_sleep_is_charged_on_a_busy_machine_too():
    assert one_turn(compute(0.3, share=0.1), sleep(0.6)) == pytest.approx(0.9, abs=0.03)
    assert one_turn(compute(0.3, share=0.1), sleep(0.8)).kind == "timeout"


def test_each_core_that_a_bot_may_use_gives_it_move_time_and_an_unused_one_gives_nothing():
    assert one_turn(compute(3.6, share=4, cores=4), threads=4) == pytest.approx(0.9)
    assert one_turn(compute(3.6, share=1, cores=4), threads=4) == pytest.approx(0.9, abs=0.03)
    assert one_turn(compute(1.1, share=1, cores=1), threads=4).kind == "timeout"


def test_a_timeout_gives_the_cpu_time():
    fault = one_turn(compute(0.25), sleep(9))
    assert fault.message == "took longer than move_time = 1 s (with 0.25 s of CPU time)"


def test_a_stall_of_the_referee_is_not_charged_and_leaves_time_for_the_answer_to_come_through():
    assert one_turn(sleep(0.95), Stall(60), sleep(0.2)) < 1.25


def test_stalls_buy_a_bot_that_grace_only_once():
    assert one_turn(sleep(0.95), Stall(1), sleep(0.2), Stall(1), sleep(0.2)).kind == "timeout"


def test_a_start_is_timed_in_the_same_way():
    held_up = ScriptedBot(None, start=[compute(1.5, share=0.1)], start_time=2)
    assert held_up.session().start_seconds == pytest.approx(1.5, abs=0.03)
    with pytest.raises(BotFault, match="start_time = 2 s") as fault:
        ScriptedBot(None, start=[sleep(3)], start_time=2).session()
    assert fault.value.kind == "start"
