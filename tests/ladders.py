"""A ladder in this process, whose bots are scripts."""

import contextlib
import itertools
import random
import uuid
from unittest import mock

from referee.contest.entries import storage
from referee.contest.entries.record import Accepted
from referee.contest.intake.acceptance import accept
from referee.contest.intake.trial import Passed
from referee.contest.ladder.board import refit
from referee.contest.ladder.plan import ladder_folder, ladder_plan
from referee.contest.ladder.service import open_ladder
from referee.runner.coordinator import Coordinator
from referee.runner.messages import Setup
from referee.runner.observer import Observer
from referee.store.blocks import Blocks
from referee.store.reader import open_store
from referee.tournament.verify import Verification
from tests.cups import Cup, toml
from tests.scripted_pool import ScriptedPool


class NoJobs:
    def __init__(self):
        self.waiting, self.taken = [], {}

    def adopt(self, entries):
        pass

    def challenges(self):
        return [each for each in self.waiting if each.id not in self.taken]

    def challenge_taken(self, challenge, block):
        self.taken[challenge] = block

    def final(self):
        return None


class ScriptedLadder(contextlib.ExitStack):
    def __init__(self, folder, open_jobs=lambda folder: NoJobs(), **keys):
        super().__init__()
        keys = {"game": "yukon", "players": 4, "seed": None, "ladder": {"min_deals": 2}} | keys
        self.cup = Cup(folder, keys.pop("bots", None), **keys)
        self.folder = ladder_folder(self.cup.file)
        self._open_jobs = lambda: open_jobs(self.folder)
        self._clock = itertools.count(step=0.25)
        self.restart()

    def restart(self):
        self.close()
        with mock.patch("referee.hosting.process.sandbox.obstacle", lambda: None):
            plan = ladder_plan(self.cup.file, self.folder)
        self.enter_context(
            mock.patch("referee.contest.ladder.work.monotonic", self._clock.__next__)
        )
        self.enter_context(mock.patch("referee.contest.ladder.block_scheduler._MOST_DEALS", 3))
        with (
            mock.patch("referee.contest.ladder.service.Random", lambda: random.Random(1)),
            mock.patch("secrets.randbits", random.Random(2).getrandbits),
        ):
            opened = open_ladder(plan, self.folder, self._open_jobs, Observer())
            self.ladder = self.enter_context(opened)
        self.shared = self.ladder.shared

    def enter(self, name, *words):
        """A new version, for whose `words` see scripted_player."""
        staged = storage.submissions_folder(self.cup.file) / ".staged"
        staged.mkdir()
        (staged / "bot.py").write_text(f"# the code of {name!r}")
        (staged / "bot.toml").write_text(f"command = {toml(['python', 'bot.py', *words])}")
        own = uuid.uuid4().hex
        accept(self.cup.file, name, Passed(staged, Accepted(digest=own, player_digest=own)))
        self.shared.refresh(name)
        return next(each for each in storage.entries(self.cup.file) if each.name == name)

    def play(self, games=0, until=lambda: True, workers=2, losses=0):
        """So many games more, and then until the condition holds or none is wanted."""
        work, plan = self.ladder.work, self.ladder.plan
        enough, self.pool = (
            work.played + games,
            _Pool(Setup(plan.rules, plan.limits, 8), workers, losses),
        )

        def stop():
            assert work.played < enough + 1000, "the condition never came true"
            return self.pool.is_idle or (work.played >= enough and until())

        Coordinator(work, self.folder, Observer()).play(lambda: self.pool, stop)
        playing = {*self.shared.field.playing.values(), *self.shared.field.house.values()}
        self.shared.board = refit(self.folder, playing, self.shared.field.players)
        return self.shared.board

    def blocks(self):
        with open_store(self.folder) as store:
            return list(Blocks(store).every_one())

    def problems(self):
        with open_store(self.folder) as store:
            return list(Verification(store))


class _Pool(ScriptedPool):
    is_idle = False

    def receive(self, timeout):
        self.is_idle = not self._tasks
        return [] if self.is_idle else super().receive(timeout)
