"""Which turn a failure is held against, if any, on a scripted link."""

import itertools
import random

import pytest

from referee.hosting.dialogue.pacing import Pacing
from referee.hosting.faults import BotFault, FaultKind
from tests.scripted import ScriptedBot, compute, numbered


def ask(player, count):
    """Each turn is its own number."""
    answers, faults = player.ask(numbered(count))
    return answers.choices, {index: fault.kind for index, fault in faults.items()}


def failing_once(kind, after=0.0):
    calls = itertools.count()
    return lambda turns: [turns] if next(calls) else [compute(after), BotFault(kind, "failed")]


def test_a_connection_that_is_gone_before_a_turn_is_sent_costs_only_a_restart():
    bot = ScriptedBot(lambda turns: [turns])
    player = bot.player()
    ask(player, 1)
    bot.links[0].lost = True
    assert ask(player, 3) == ([0, 1, 2], {})
    assert [link.closed for link in bot.links] == [True, False]
    assert "no fault" in bot.logged[0]


@pytest.mark.parametrize("turns", [1, 5])
@pytest.mark.parametrize(("kind", "paused"), [(FaultKind.DISCONNECT, 0), (FaultKind.CRASH, 61)])
def test_so_does_one_that_the_bot_finds_gone_as_it_wakes(kind, paused, turns):
    bot = ScriptedBot(failing_once(kind))
    bot.paused = paused
    assert ask(bot.player(), turns) == (list(range(turns)), {})
    assert bot.logged == ["the connection was lost between turns; that is no fault"]


@pytest.mark.parametrize(
    ("kind", "paused", "after"),
    [
        (FaultKind.CRASH, 0, 0),
        (FaultKind.CRASH, 61, 0.5),
        (FaultKind.DISCONNECT, 61, 0.5),
        (FaultKind.ERROR, 61, 0),
    ],
)
def test_a_failure_that_no_pause_explains_is_a_fault(kind, paused, after):
    bot = ScriptedBot(failing_once(kind, after))
    bot.paused = paused
    assert ask(bot.player(), 1)[1] == {0: kind}


def test_a_turn_that_also_ends_a_fresh_process_is_a_fault_after_any_pause():
    bot = ScriptedBot(lambda turns: [BotFault(FaultKind.CRASH, "") if 2 in turns else turns])
    bot.paused = 61
    assert ask(bot.player(), 4) == ([0, 1, 0], {2: "crash"})


def turn_by_turn(seconds):
    return lambda turns: [step for turn in turns for step in (compute(seconds(turn)), [turn])]


def pooling(turns):
    """Spends on the last turn of a message nearly all the time of the others, if it dares."""
    slow = turns[0] > 2000
    for turn in turns:
        yield compute(0.9 if slow else 1e-5)
        yield [turn]


@pytest.mark.parametrize("paced", [True, False])
def test_no_turn_of_a_paced_bot_is_in_its_hands_for_longer_than_move_time(paced):
    starts = []

    def script(turns):
        starts.append(bot.now)
        return pooling(turns)

    bot = ScriptedBot(script)
    player = bot.player(Pacing(bot.limits) if paced else None)
    assert ask(player, 3000) == (list(range(3000)), {})
    longest = max(after - before for before, after in itertools.pairwise([*starts, bot.now]))
    assert (longest < 1.01) is paced


def test_turns_that_only_together_take_too_long_are_asked_again_of_a_fresh_process():
    bot = ScriptedBot(turn_by_turn(lambda turn: 0.6 if turn in (1500, 1501) else 1e-5))
    assert ask(bot.player(Pacing(bot.limits)), 2000) == (list(range(2000)), {})
    assert bot.links[1].messages[0] == [1501]
    assert "no fault" in bot.logged[0]


def test_a_paced_bot_still_pays_for_a_turn_that_is_too_slow_alone():
    bot = ScriptedBot(turn_by_turn(lambda turn: 1.1 if turn == 1500 else 1e-5))
    assert ask(bot.player(Pacing(bot.limits)), 2000)[1] == {1500: "timeout"}


@pytest.mark.parametrize(
    "script",
    [turn_by_turn(lambda _: 2e-5), lambda turns: [compute(0.1 + len(turns) * 1e-4), turns]],
    ids=["quick", "a network that is as quick for many turns as for one"],
)
def test_a_paced_bot_that_gains_by_full_messages_soon_gets_them(script):
    bot = ScriptedBot(script)
    ask(bot.player(Pacing(bot.limits)), 5000)
    assert 512 in map(len, bot.messages[:15])


@pytest.mark.parametrize(
    "draw",
    [lambda rng: rng.uniform(0, 0.3), lambda rng: 0.9 if rng.random() < 0.05 else 0.001],
    ids=["always thinks", "now and then thinks hard"],
)
def test_a_paced_bot_that_thinks_is_seldom_restarted(draw):
    rng = random.Random(1)
    seconds = [draw(rng) for _ in range(2000)]
    bot = ScriptedBot(turn_by_turn(seconds.__getitem__))
    assert ask(bot.player(Pacing(bot.limits)), 2000)[1] == {}
    assert len(bot.links) <= 5
