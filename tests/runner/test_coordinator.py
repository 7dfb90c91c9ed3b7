"""The coordinator, with a source of work that is no tournament and has no store."""

import dataclasses
import math

import pytest

from referee import RefereeError
from referee.games.deal import Deal
from referee.games.registry import find_game
from referee.hosting.limits import Limits
from referee.hosting.program.manifest import builtin_program
from referee.runner.coordinator import Coordinator
from referee.runner.dispatch import Dispatcher
from referee.runner.messages import Setup, Unit
from referee.runner.observer import Observer
from referee.runner.pairing import Pairing
from referee.runner.withdrawal import Withdrawals
from tests.scripted_pool import ScriptedPool

SETUP = Setup(find_game("yukon-solitaire").create(None, {"stall_limit": 5}), Limits(), 4)
GOOD = builtin_program("random")
BROKEN = dataclasses.replace(GOOD, command=("raise_error", "1"))


class Stream:
    """One game at a time of a bot, which is replaced by a broken version from `broken_from` on."""

    bots = ("bot",)
    may_end_early = False
    seconds_left = math.inf

    def __init__(self, total, broken_from=None):
        self.total, self.broken_from = total, broken_from or total
        self.plays, self.calls = [], []

    @property
    def played(self):
        return len(self.plays)

    def is_done(self):
        return self.played >= self.total

    def dispatcher(self, pace):
        return Dispatcher(self, pace)

    def keep_output(self, games, output):
        pass

    def missing(self, most, in_play):
        left = set(range(self.total)) - {play.game for play in self.plays} - set(in_play)
        return [Pairing(n, n, n, Deal(bytes([n])), 0, self.bots, 0) for n in sorted(left)[:1]]

    def reconsider(self):
        pass

    def unit(self, pairings):
        program = BROKEN if pairings[0].game >= self.broken_from else GOOD
        return Unit(pairings, {"bot": program}, Withdrawals(20))

    def record(self, plays):
        self.plays += plays

    def programs_to_try(self):
        return [dataclasses.replace(GOOD, name="unstartable"), GOOD]

    def cannot_start(self, program, message, output):
        self.calls.append((program.name, message))

    def bots_started(self):
        self.calls.append(("started", self.played))


def play(source, folder, workers=1, losses=0):
    Coordinator(source, folder, Observer()).play(
        lambda: ScriptedPool(SETUP, workers, losses), bots_started=source.bots_started
    )
    return source


def test_bots_are_tried_before_any_game(tmp_path):
    assert play(Stream(1), tmp_path).calls == [
        ("unstartable", "exited with status 1 before its hello"),
        ("started", 0),
    ]


def test_a_worker_plays_each_unit_with_the_program_that_it_names(tmp_path):
    plays = play(Stream(6, broken_from=3), tmp_path).plays
    assert [play.game for play in plays if play.faults] == [3, 4, 5]


def test_lost_workers_cost_no_game_and_repeat_none(tmp_path, caplog):
    whole, broken = play(Stream(20), tmp_path), play(Stream(20), tmp_path, workers=3, losses=0.3)
    assert "a worker was lost" in caplog.text
    assert sorted(broken.plays) == whole.plays


def test_workers_that_keep_dying_end_the_run(tmp_path):
    with pytest.raises(RefereeError, match="workers keep dying"):
        play(Stream(3), tmp_path, losses=1)
