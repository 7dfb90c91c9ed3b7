"""Plays a contest as real ones are, and fails if any fault is not one that was designed.

24 bots are submitted and play in the sandbox. They think for up to 300 ms a move, and three have a
flaw. The run is killed once, and later has to share the machine. It takes about 25 minutes, and
needs bubblewrap and gcc.
"""

from __future__ import annotations

import argparse
import contextlib
import itertools
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import referee
from referee.hosting.process.cores import usable_cores
from referee.store.database import NoResults
from referee.store.reader import open_store

REFEREE = [sys.executable, "-m", "referee"]
ENTRANTS = 24
STYLES = ("sleeping", "python", "native", "native-locked", "plain-grpc")
FLAWS = ("error", "crash", "timeout")
TABLES_PER_CORE = 26
SHORTEST_SECONDS = 15 * 60
KILL_AT, LOAD_FROM, LOAD_UNTIL = 300, 480, 660
RIVALS_PER_CORE = 8
LONGEST_STANDSTILL = 60
"""Seconds for which the standings may stay the same while the machine is ours."""


def write_bots(folder: Path) -> tuple[list[Path], dict[str, str]]:
    """The entrants' folders, and the kind of fault that each flawed one is to have."""
    sources, designed = [], {}
    for number, style in zip(range(ENTRANTS), itertools.cycle(STYLES)):
        name = f"cs101-autumn-team-{number + 1:02}-{style}"
        source = shutil.copytree(Path(__file__).with_name("entrant"), folder / "submissions" / name)
        command = ["python", "bot.py", style, "0" if number % 8 == 7 else "0.3"]
        if number < len(FLAWS):
            designed[name] = FLAWS[number]
            command += [FLAWS[number], str(time.time() + 120)]
        build = "gcc -O2 -shared -fPIC -o think.so think.c" if "native" in style else ""
        (source / "bot.toml").write_text(f'command = {json.dumps(command)}\nbuild = "{build}"\n')
        sources.append(source)
    return sources, designed


@contextlib.contextmanager
def running(command: list[str]) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, start_new_session=True) as process:
        try:
            yield process
        finally:
            process.kill()


class Watch:
    """Looks at the store every second, as an organiser might."""

    def __init__(self, results: Path) -> None:
        self._results = results
        self._began = time.monotonic()
        self._rated = self._stored = 0
        self.longest_standstill = 0.0
        self.lost_a_game = False

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    def until(self, seconds: float, run: subprocess.Popen[bytes], is_loaded: bool = False) -> None:
        changed_at = self.seconds
        while self.seconds < seconds and run.poll() is None:
            time.sleep(1)
            with contextlib.suppress(NoResults), open_store(self._results) as store:
                stored = sum(1 for _ in store.every_play())
                rated = sum(1 for _ in store.rated_games())
                self.lost_a_game |= stored < self._stored
                if self._rated and not is_loaded:
                    self.longest_standstill = max(
                        self.longest_standstill, self.seconds - changed_at
                    )
                if rated != self._rated:
                    changed_at = self.seconds
                self._rated, self._stored = rated, stored


def play(file: Path, watch: Watch) -> int | None:
    command = [*REFEREE, "tournament", str(file)]
    with running(command) as run:
        watch.until(KILL_AT, run)
    print("== killed; resuming", flush=True)
    with running(command) as run:
        watch.until(LOAD_FROM, run)
        with contextlib.ExitStack() as rivals:
            print("== other programs take the cores", flush=True)
            for _ in range(RIVALS_PER_CORE * usable_cores()):
                rivals.enter_context(running([sys.executable, "-c", "while True: pass"]))
            watch.until(LOAD_UNTIL, run, is_loaded=True)
        print("== they have gone", flush=True)
        watch.until(float("inf"), run)
        return run.returncode


def rehearse(folder: Path) -> list[str]:
    """What went wrong."""
    file, results = folder / "contest.toml", folder / "results/contest"
    sources, designed = write_bots(folder)
    tables = TABLES_PER_CORE * usable_cores()
    file.write_text(f'game = "zheng-fen"\ndeals = 2\ntables = {tables}\nrules = {{ hands = 1 }}\n')
    subprocess.run([*REFEREE, "submit", *sources, "--to", file], check=True)
    watch = Watch(results)
    status, seconds = play(file, watch), watch.seconds

    # Of every playing, also of those that a withdrawal has made void.
    with open_store(results) as store:
        faults = [(g.bots[f.seat], f) for g in store.every_play() for f in g.play.faults]
    unjust = [
        f"{bot} {fault.message}"
        for bot, fault in faults
        if designed.get(bot) != fault.kind or "failing by design" not in fault.output
    ]
    games = referee.load_results(results).seats["game"].nunique()
    logs = "".join(log.read_text(errors="replace") for log in results.glob("logs/*"))
    print(f"\n{games} games in {seconds / 60:.1f} minutes on {usable_cores()} cores")
    print(f"faults: {len(faults) - len(unjust)} designed, {len(unjust)} others")
    print(f"restarts that were no fault: {logs.count('that is no fault')}")
    print(f"longest that the standings stood still: {watch.longest_standstill:.0f} s")
    checks = {
        "the run failed": status != 0,
        "the store does not verify": subprocess.run([*REFEREE, "verify", results]).returncode != 0,
        "a designed fault never happened": designed.keys() - {bot for bot, _ in faults},
        "it was over too soon": seconds < SHORTEST_SECONDS,
        "the standings stood still": watch.longest_standstill > LONGEST_STANDSTILL,
        "a stored game was lost": watch.lost_a_game,
    }
    return [*unjust, *(problem for problem, found in checks.items() if found)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the contest in DIR")
    keep = parser.parse_args().keep
    with tempfile.TemporaryDirectory() as scratch:
        problems = rehearse(keep or Path(scratch))
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
