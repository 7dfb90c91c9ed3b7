import dataclasses

from referee.games import find_game
from referee.hosting.host import Host
from referee.hosting.limits import Limits
from referee.hosting.manifest import program_at
from referee.results.records import unpack_moves
from referee.tournament.unit import Pairing, Setup, Unit
from referee.tournament.worker import Worker
from tests.cups import BOTS


def play(spare_core):
    program = program_at(BOTS / "misbehaving.py")
    program = dataclasses.replace(program, command=(*program.command, "exit_at_once", "0.001"))
    game = find_game("yukon-solitaire").create(options={"stall_limit": 3})
    limits = Limits(move_time=60, start_time=120)
    setup = Setup(game, "7", {"a": program}, limits, most_processes=1, spare_core=spare_core)
    unit = Unit([Pairing(n, n, n, n, 0, ("a",), 0) for n in range(1, 201)], {})
    with Host(limits) as host:
        plays = [play for progress in Worker(setup, host).do(unit) for play in progress.plays]
    return {p.game: (unpack_moves(p.moves)[0], [fault.turn for fault in p.faults]) for p in plays}


def test_moving_half_the_games_while_a_bot_thinks_changes_no_game_and_no_fault():
    in_step = play(spare_core=None)
    assert len(in_step) == 200
    assert any(faults for _, faults in in_step.values())
    assert play(spare_core=0) == in_step
