"""Timing the whole `referee tournament` command, from its start to its report."""

from __future__ import annotations

import compileall
import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import perf_counter

import psutil

from referee.store.reader import open_store

RELEASE = "ebaee1d"
"""The commit that speeds are compared with."""
REFEREE = str(Path(sys.executable).with_name("referee"))
READING = f"path = {json.dumps(str(Path(__file__).with_name('reading_bot.py')))}"
THINKING = f"path = {json.dumps(str(Path(__file__).with_name('thinking_bot.py')))}"
CPP_STARTER = 'path = "starter"'


@dataclass(frozen=True)
class Run:
    seconds: float
    turns: int
    """Those that a bot was asked and answered."""
    peak_mb: float
    """Of the command and its workers together, while they played. Bots are left out."""
    report_mb: float


def referee(*words: str, within: str) -> None:
    subprocess.run([REFEREE, *words], cwd=within, check=True, capture_output=True)


@contextlib.contextmanager
def release() -> Iterator[Path]:
    """Unpack the release into a folder, from which `run` can play it."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=Path(__file__).parents[1])
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        compileall.compile_dir(Path(folder, "referee"), quiet=1)
        yield Path(folder)


def run(
    game: str,
    deals: int,
    extra: str = "",
    bot: str = READING,
    workers: int | None = None,
    source: Path = Path(__file__).parents[1],
) -> Run:
    """Play a table of four such bots, or of two where a table holds no more.

    The command, its workers and the bots all import Referee from `source`.
    """
    names = "abcd" if game == "zheng-fen" else "ab"
    bots = "".join(f'[[bots]]\nname = "{name}"\n{bot}\n' for name in names)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "bench.toml")
        file.write_text(f'game = "{game}"\ndeals = {deals}\nseed = "bench"\n{extra}\n{bots}')
        if bot == CPP_STARTER:
            referee("new-bot", "starter", "--language=cpp", f"--game={game}", within=folder)
        command = [REFEREE, "tournament", str(file), *[f"--workers={workers}"] * bool(workers)]
        began, peak = perf_counter(), 0
        with psutil.Popen(
            command,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": str(source)},
        ) as process:
            while True:
                with contextlib.suppress(psutil.TimeoutExpired):
                    status = process.wait(0.5)
                    break
                with contextlib.suppress(psutil.Error):
                    if others := process.children():
                        peak = max(peak, sum(each.memory_info().rss for each in (process, *others)))
        seconds = perf_counter() - began
        with open_store(Path(folder, "results/bench")) as store:
            if status or any(store.faults()):
                sys.exit(f"the {game} tournament did not run cleanly")
            turns = sum(seat.turns for game in store.rated_games() for seat in game.play.seats)
            report_bytes = (store.folder / "report.html").stat().st_size
    return Run(seconds, turns, peak / 2**20, report_bytes / 1e6)
