"""Time and memory to rate 100 bots on a million seat rows: python -m benchmarks.rating_scale"""

from __future__ import annotations

import argparse
import resource
import subprocess
import sys
import time

import numpy as np
import pandas as pd

from benchmarks.simulated import rotations, solitaire_games, table_games
from referee.games.ranking import RankedBy
from referee.ratings import rate

BOTS = 100
VERSIONS = 3000
ROWS = 1_000_000
SEATS_AND_SIDES = {
    "two-seats": (2, 2),
    "partners": (4, 2),
    "six-seats": (6, 6),
    "solitaire": (1, 1),
}


def tournament(seats: int, sides: int) -> pd.DataFrame:
    """Each deal has a table of its own, which makes as many different matchups as there can be."""
    rng = np.random.default_rng(1)
    strength = rng.normal(0, 0.6, BOTS)
    if seats == 1:
        return solitaire_games(rng, strength, ROWS // BOTS)
    deals = -(-ROWS // seats**2)
    tables = np.array([rng.choice(BOTS, seats, replace=False) for _ in range(deals)])
    return table_games(rng, strength, tables[:, rotations(range(seats))], sides=sides, luck=0.5)


def ladder() -> pd.DataFrame:
    """Return a million games of two seats, in blocks of ten deals, among 3,000 versions."""
    rng = np.random.default_rng(1)
    tables = np.array([rng.choice(VERSIONS, 2, replace=False) for _ in range(ROWS // 20)])
    seated = tables.repeat(10, axis=0)[:, rotations(range(2))]
    return table_games(rng, rng.normal(0, 0.6, VERSIONS), seated, sides=2, luck=0.5)


def measure(design: str, by: RankedBy) -> None:
    seats = ladder() if design == "ladder" else tournament(*SEATS_AND_SIDES[design])
    started = time.process_time()
    rate(seats, by=by)
    seconds = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"{design:12}{len(seats):10,} rows{seconds:7.1f} s of CPU{megabytes:7.0f} MB at the peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    designs = [*SEATS_AND_SIDES, "ladder"]
    parser.add_argument("design", nargs="?", choices=designs)
    parser.add_argument("--by", choices=["wins", "score"], default="wins")
    arguments = parser.parse_args()
    if arguments.design:
        measure(arguments.design, arguments.by)
        return
    # A process for each, since a peak in memory cannot be reset.
    command = [sys.executable, "-m", "benchmarks.rating_scale", "--by", arguments.by]
    for design in designs:
        subprocess.run([*command, design], check=True)


if __name__ == "__main__":
    main()
