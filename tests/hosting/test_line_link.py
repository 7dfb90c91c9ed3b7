"""A line bot's process, asked many turns in a row."""

import select
import sys

import pytest

from referee.games.deal import Deal
from referee.games.registry import find_game
from referee.hosting.dialogue.hosted import hosted_player
from referee.hosting.limits import Limits
from referee.hosting.process.host import Host
from referee.hosting.process.pipes import Pipes
from referee.hosting.program.manifest import program_at
from referee.protocol import TimeControl
from referee.protocol.questions import Questioner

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
    game = Questioner(rules, rules.start(Deal(b"lines")), b"", TimeControl(60), number=1)
    with Host(Limits(move_time=60, start_time=60)) as host:
        player = hosted_player(host, program_at(tmp_path))
        answers, faults = player.ask([game.question(turn + 1) for turn in range(200)])
        log = host.outputs.collect()["bot"].decode()

    assert answers.choices[:190] == [number % 3 for number in range(190)]
    assert answers.notes == {40: "noted", 90: "noted", 140: "noted"}
    assert min(answers.microseconds[20::50]) > 25_000
    assert log.splitlines() == [f"[game 1, turn {n + 1}] at {n}" for n in range(10, 190, 50)]
    assert {turn: fault.kind for turn, fault in faults.items()} == {190: "illegal"}


def test_a_turn_goes_out_only_once_its_answer_is_waited_for():
    """On a shared core the bot may run at once, and it must find its clock running."""
    pipes = Pipes()
    pipes.write(b"go\n")
    assert not select.select([pipes.bots_input], [], [], 0)[0]
    assert not pipes.read_until(bool, timeout=0)
    assert pipes.bots_input.read(9) == b"go\n"
    pipes.close()
