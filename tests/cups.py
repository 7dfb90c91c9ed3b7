"""Setting up tournaments in a temporary folder, and running the real command on them."""

import contextlib
import csv
import io
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import psutil
import pytest

from referee import load_results, run_tournament
from referee.hosting.process import sandbox
from referee.runner.observer import Observer
from referee.store.export import EXPORTS
from referee.store.reader import open_store
from referee.tournament.file.loading import load_tournament
from referee.tournament.run import run
from referee.tournament.verify import Verification
from tests.scripted_pool import ScriptedPool

BOTS = Path(__file__).parent / "bots"
REFEREE = [sys.executable, "-P", "-m", "referee"]
PATIENCE = 180
"""Seconds after which a test gives up on something that must happen. Not a measure of speed."""


def needs(present, what):
    """Skip a test for lack of `what`, except in CI, which must skip nothing."""
    return pytest.mark.skipif(not present and not os.environ.get("CI"), reason=f"needs {what}")


needs_sandbox = needs(sandbox.obstacle() is None, "bubblewrap")
needs_node = needs(shutil.which("node") and shutil.which("npm"), "Node.js")


def referee(*arguments, status=0, **options):
    """Run the command, and check that it ends with `status` and without a traceback of its own."""
    done = subprocess.run(
        [*REFEREE, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        timeout=PATIENCE,
        **options,
    )
    assert status is None or done.returncode == status, done.stdout + done.stderr
    assert "\nTraceback" not in "\n" + done.stderr, done.stderr
    return done


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return result


def builtin(kind, name=None):
    return {"builtin": kind, "name": name or kind}


def bot(script, *arguments, name=None):
    """One of tests/bots, as a tournament file lists it."""
    path = str(BOTS / f"{script}.py")
    keys = {"protocol": "lines"} if script.endswith("lines") else {}
    keys |= {"ignore": ["hold"]} if script == "waiting" else {}
    return {"name": name or script, "path": path, "args": list(map(str, arguments))} | keys


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


class Cup:
    """A tournament file, of short games and with clocks so long that no bot can run out.

    With `limits=None` it has Referee's default limits.
    """

    def __init__(self, folder, bots, **keys):
        folder.mkdir(parents=True, exist_ok=True)
        self.file = folder / "cup.toml"
        self.results = folder / "results/cup"
        self.keys = {"game": "zheng-fen", "deals": 2, "seed": 7}
        if keys.get("game", "zheng-fen") != "yukon-solitaire":
            self.keys |= {"players": 3, "rules": {"hands": 1}}
        self.edit(bots=bots, **keys)

    def edit(self, **keys):
        """Change keys in the file. None removes one."""
        self.keys |= keys
        if (limits := self.keys.get("limits", {})) is not None:
            self.keys["limits"] = {"move_time": 60, "start_time": 120} | limits
        lines = [
            f"{key} = {toml(value)}\n" for key, value in self.keys.items() if value is not None
        ]
        self.file.write_text("".join(lines), encoding="utf-8")
        return self

    def run(self, *flags, workers=1, **options):
        flags += ("--workers", workers) if workers else ()
        return referee("tournament", self.file, *flags, **options)

    def start(self, *flags, workers=1, **options):
        flags += ("--workers", workers) if workers else ()
        command = [*REFEREE, "tournament", *map(str, [self.file, *flags])]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, stdout=pipe, stderr=pipe, encoding="utf-8", **options)

    def export(self, subject):
        text = referee("export", self.results, subject).stdout
        if subject == "games":
            return [json.loads(line) for line in text.splitlines()]
        return list(csv.DictReader(io.StringIO(text)))

    def standings(self):
        rows = json.loads(referee("standings", self.results, "--format", "json").stdout)
        return {row["bot"]: row for row in rows}

    def games(self, numbers=True):
        """The rated games without their thinking times, and perhaps without their numbers."""
        with open_store(self.results) as store:
            games = json.loads(json.dumps(list(EXPORTS["games"].rows(store))))
        for game in games:
            for hand in game["hands"]:
                del hand["seconds"]
            for key in () if numbers else ("game", "table", "deal"):
                del game[key]
        return games if numbers else sorted(games, key=json.dumps)

    def play(self, workers=1):
        """Run it in this process, which is quicker than through the command."""
        return run_tournament(self.file, workers=workers)

    def simulate(self, workers=1, losses=0, **options):
        """Run it with scripts in place of the bots' processes, and write no report."""

        def pool(setup, size):
            self.pool = ScriptedPool(setup, workers, losses)
            return self.pool

        with mock.patch("referee.tournament.run.LocalPool", pool):
            run(load_tournament(self.file), self.results, Observer(), **options)
        return load_results(self.results)

    def problems(self):
        """What `referee verify` would find."""
        with open_store(self.results) as store:
            return list(Verification(store))


def living(folder):
    """Those of the processes named by the files in `folder` that are still running."""
    alive = []
    for file in folder.iterdir():
        with contextlib.suppress(psutil.NoSuchProcess):
            if psutil.Process(int(file.name)).status() != psutil.STATUS_ZOMBIE:
                alive.append(int(file.name))
    return alive
