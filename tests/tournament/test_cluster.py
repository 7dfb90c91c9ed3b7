"""Runs on a real Dask cluster, every address of which is on loopback."""

import contextlib
import json
import os
import socket
import subprocess
import sys

import psutil
import pytest

from tests.cups import BOTS, PATIENCE, Cup, bot, builtin, living, wait_until

DASK = [sys.executable, "-P", "-m", "dask"]
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Cluster(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, **variables):
        flags = ["--nthreads", "1", "--no-nanny", "--local-directory", self.folder]
        return self._start("worker", self.address, *flags, **variables)

    def _start(self, *arguments, **variables):
        process = subprocess.Popen(
            [*DASK, *map(str, arguments), *LOOPBACK],
            cwd=self.folder,
            env=os.environ | {"TMPDIR": str(self.folder)} | variables,
            stderr=subprocess.DEVNULL,
        )
        self.enter_context(process)
        self.callback(process.kill)
        return process


@pytest.fixture
def cluster(tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


def test_with_one_of_two_workers_killed_midway_the_games_are_those_of_a_local_run(
    tmp_path, cluster
):
    bots = [builtin("greedy"), bot("waiting", tmp_path, 150)]
    local, remote = (Cup(tmp_path / name, bots, game="yukon", players=4, deals=60) for name in "ab")
    first = cluster.add_worker()
    (tmp_path / "hold").touch()
    with remote.start("--scheduler", cluster.address, workers=None) as run:
        cluster.callback(run.kill)
        wait_until((tmp_path / "held").exists)
        scripts = [each.cwd() for each in psutil.Process(first.pid).children(recursive=True)]
        assert str(BOTS) not in scripts
        second = cluster.add_worker()
        wait_until(psutil.Process(second.pid).children)
        first.kill()
        (tmp_path / "hold").unlink()
        _, told = run.communicate(timeout=PATIENCE)
    assert (run.returncode, "a worker was lost" in told) == (0, True), told
    wait_until(lambda: not living(tmp_path / "pids"))
    local.play()
    assert remote.games() == local.games()


def test_a_worker_with_another_version_is_named(tmp_path, cluster):
    (tmp_path / "old/referee").mkdir(parents=True)
    (tmp_path / "old/referee/__init__.py").write_text("__version__ = '0.1'")
    cluster.add_worker(PYTHONPATH=str(tmp_path / "old"))
    cup = Cup(tmp_path, [builtin("greedy"), builtin("random")])
    told = cup.run("--scheduler", cluster.address, workers=None, status=1).stderr
    assert "has Referee 0.1, and this is" in told


def test_an_unreachable_scheduler_is_a_clear_error(tmp_path):
    cup = Cup(tmp_path, [builtin("greedy"), builtin("random")])
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        told = cup.run("--scheduler", address, workers=None, status=1).stderr
    assert f"cannot reach a Dask scheduler at {address}" in told


def test_a_command_bot_is_not_sent_to_a_cluster(tmp_path, cluster):
    cup = Cup(tmp_path, [builtin("greedy"), {"name": "bare", "command": ["python", "-V"]}])
    told = cup.run("--scheduler", cluster.address, workers=None, status=2).stderr
    assert '"bare": a `command` bot has no folder' in told


def test_a_runtime_that_a_worker_lacks_is_no_bots_fault(tmp_path, cluster):
    (tmp_path / "exotic").mkdir()
    (tmp_path / "exotic/bot.toml").write_text('command = ["no-such-runtime", "bot"]')
    cluster.add_worker()
    cup = Cup(tmp_path, [builtin("greedy"), {"path": "exotic"}])
    told = cup.run("--scheduler", cluster.address, workers=None, status=1).stderr
    assert '"exotic" needs no-such-runtime, which is not installed' in told
