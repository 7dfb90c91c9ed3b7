"""Real workers in this process, whose bots are scripts and who take turns by lot."""

import pickle
import random
from types import SimpleNamespace
from unittest import mock

from referee.hosting.dialogue.link import Reply
from referee.hosting.faults import BotFault, FaultKind
from referee.hosting.process.cpu_meter import Overload
from referee.hosting.process.output import Outputs
from referee.protocol.v1.lazy_pb2 import LazyTurn
from referee.runner.messages import Lost, Unit
from referee.runner.worker import Worker
from referee.sdk.turn import read_turn
from tests.scripted import ScriptedBot


def scripted_player(host, program, pacing):
    """Plays at random, and fails where tests/bots/misbehaving.py or unstartable.py would."""
    words = program.command
    rate = float(words[words.index("raise_error") + 1]) if "raise_error" in words else 0
    crash = [BotFault(FaultKind.CRASH, "exited with status 1")] * ("unstartable" in program.name)

    def script(turns):
        for turn in (read_turn(LazyTurn.FromString(each.message())) for each in turns):
            strikes = turn.rng.random() < rate
            moves = len(turn.legal) - (str(turn.legal[-1]) == "resign")
            choice = int(turn.rng.random() * moves)
            reply = Reply([choice], [f"<i>{program.name}</i> thinks aloud"] * ("noting" in words))
            yield BotFault(FaultKind.ERROR, "failed on purpose") if strikes else reply

    return ScriptedBot(script, start=crash).player(pacing)


class ScriptedPool:
    """A worker that has played a unit is lost, with its games, at the rate `losses`."""

    def __init__(self, setup, size, losses=0):
        self.workers = list(range(size))
        self.units = []
        self._setup, self._losses = setup, losses
        self._rng = random.Random(size)
        self._live, self._tasks = {}, {}

    def send(self, worker, task):
        self._tasks[worker] = pickle.loads(pickle.dumps(task))

    def receive(self, timeout):
        assert self._tasks, "the coordinator waits, but no worker has a task"
        worker = self._rng.choice(sorted(self._tasks))
        task = self._tasks.pop(worker)
        host = SimpleNamespace(outputs=Outputs(), overload=Overload())
        with mock.patch("referee.runner.worker.hosted_player", scripted_player):
            news = list(self._live.setdefault(worker, Worker(self._setup, host)).do(task))
        if isinstance(task, Unit):
            self.units.append(task)
            if self._rng.random() < self._losses:
                del self._live[worker]
                news = [Lost()]
        return [(worker, message) for message in news]

    def close(self):
        pass
