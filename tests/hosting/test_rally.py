"""Quick answers skip the clock, and that changes nothing about a slow or an unusual one."""

import sys

import pytest

from referee.games.deal import Deal
from referee.games.registry import find_game
from referee.hosting.dialogue.hosted import hosted_player
from referee.hosting.limits import Limits
from referee.hosting.process.host import Host
from referee.hosting.program.manifest import program_at
from referee.protocol import TimeControl
from referee.protocol.questions import Questioner
from tests.scripted import ScriptedBot, ScriptedLink, compute, numbered

QUICK = 0.0001


def taking(seconds, **settings):
    bot = ScriptedBot(lambda turns: [compute(seconds[turns[0]]), turns], max_batch=1, **settings)
    bot.rallies = True
    return bot, *bot.player().ask(numbered(len(seconds)))


def test_each_turn_is_sent_once_and_charged_its_own_time():
    seconds = [QUICK, 2 * QUICK, QUICK, 0.5, 0.2, QUICK, 3 * QUICK]
    bot, answers, faults = taking(seconds)
    assert (answers.choices, faults) == (numbered(7), {})
    assert bot.messages == [[turn] for turn in range(7)]
    assert answers.microseconds == [round(each * 1e6) for each in seconds]
    assert bot.rallied == [1, 2, 6]


def test_an_answer_that_is_only_found_late_is_charged_up_to_a_tick(monkeypatch):
    receive = ScriptedLink.receive
    monkeypatch.setattr(ScriptedLink, "receive", lambda link, _: receive(link, 9))
    _, answers, _ = taking([QUICK, 0.004, 0.5])
    assert answers.microseconds == [100, 4000, 25_000]


def test_the_wait_in_a_rally_counts_towards_move_time():
    assert not taking([QUICK, 0.9995])[2]
    _, _, faults = taking([QUICK, 1.0005])
    assert faults[1].kind == "timeout"


@pytest.mark.parametrize("setting", [{"game_time": 9}, {"move_time": 0.002}, {"events": True}])
def test_there_is_none_with_events_or_where_a_millisecond_matters(setting):
    bot, answers, _ = taking([QUICK] * 3, **setting)
    assert (answers.choices, bot.rallied) == ([0, 1, 2], [])


COUNTING_BOT = """
import sys, time
print("ready", flush=True)
for number, _ in enumerate(filter("go\\n".__eq__, sys.stdin)):
    if number % 50 == 10:
        print("at", number, file=sys.stderr)
    if number % 50 == 20:
        time.sleep(0.03)
    if number % 50 == 30:
        print(end=" ", flush=True)
    note = " noted" if number % 50 == 40 else ""
    print(f"{99 if number == 190 else number % 3}{note}", flush=True)
"""


@pytest.mark.slow
def test_a_line_bot_keeps_its_notes_log_and_faults_among_quick_answers(tmp_path):
    (tmp_path / "bot.py").write_text(COUNTING_BOT)
    command = f'command = ["{sys.executable}", "-E", "bot.py"]'
    (tmp_path / "bot.toml").write_text(f'name = "bot"\n{command}\nprotocol = "lines"')
    rules = find_game("yukon").create()
    game = Questioner(rules, rules.start(Deal(b"rally")), b"", TimeControl(60), number=1)
    with Host(Limits(move_time=60, start_time=60)) as host:
        player = hosted_player(host, program_at(tmp_path))
        answers, faults = player.ask([game.question(turn + 1) for turn in range(200)])
        log = host.outputs.collect()["bot"].decode()

    assert answers.choices[:190] == [number % 3 for number in range(190)]
    assert answers.notes == {40: "noted", 90: "noted", 140: "noted"}
    assert min(answers.microseconds[20::50]) > 25_000
    assert log.splitlines() == [f"[game 1, turn {n + 1}] at {n}" for n in range(10, 190, 50)]
    assert {turn: fault.kind for turn, fault in faults.items()} == {190: "illegal"}
