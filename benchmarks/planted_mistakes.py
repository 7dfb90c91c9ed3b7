"""Whether `referee analyse` finds a planted mistake: python -m benchmarks.planted_mistakes

The bot is `greedy` with one bad habit. A judge other than `greedy` also finds `greedy`'s own
mistakes, and those compete for the list.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import referee
from benchmarks.planted import mistaken

DEALS = 100


def play(folder: Path, game: str, seed: int) -> set[tuple[int, int]]:
    """The game and turn of each planted mistake."""
    bots = f'[{{ path = "{mistaken.__file__}" }}, {{ builtin = "greedy" }}]'
    keys = f'game = "{game}"\nseed = {seed}\ndeals = {DEALS}\nplayers = 4\nrules = {{ hands = 1 }}'
    (file := folder / "planted.toml").write_text(f"{keys}\nbots = {bots}\n")
    turns = referee.run_tournament(file, out=folder / "results").turns("mistaken")
    return {(where.game, where.turn) for turn, _, where in turns if mistaken.mistake(turn)}


def listed(folder: Path, seed: int, *flags: str) -> list[tuple[int, int]]:
    command = [sys.executable, "-m", "referee", "analyse", str(folder / "results"), "mistaken"]
    command += ["--seed", str(seed), "--format", "json", *flags]
    printed = subprocess.run(command, capture_output=True, check=True).stdout
    return [(each["game"], each["turn"]) for each in json.loads(printed)["decisions"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=["yukon", "zheng-fen"])
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    judges = {"the default": (), "greedy": ("--against", "greedy")}
    judges["itself"] = ("--against", "mistaken")
    for game in args.games:
        with tempfile.TemporaryDirectory() as scratch:
            planted = play(Path(scratch), game, args.seed)
            for judge, flags in judges.items():
                top = listed(Path(scratch), args.seed, *flags)
                found = len(planted.intersection(top))
                print(f"{game}, against {judge}: {found} planted of {len(top)} listed", flush=True)


if __name__ == "__main__":
    main()
