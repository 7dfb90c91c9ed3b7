"""Whether `referee tune` finds three planted values: python -m benchmarks.planted_values"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
import time

from benchmarks.planted import tunable


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", nargs="*", default=["1", "2", "3"])
    command = [sys.executable, "-m", "referee", "tune", tunable.__file__, "--format", "json"]
    command += ["--game", "yukon", "--rule", "hands=1"]
    for name, (low, high) in tunable.RANGES.items():
        command += ["--param", f"{name}={low}..{high}"]
    print(f"planted: {tunable.BEST}")
    for seed in parser.parse_args().seeds:
        with tempfile.TemporaryDirectory() as scratch:
            began, flags = time.monotonic(), ["--seed", seed, "--out", scratch]
            done = subprocess.run([*command, *flags], capture_output=True, check=True)
        result, seconds = json.loads(done.stdout), time.monotonic() - began
        miss = f"at most {max(tunable.distances(result['best'])):.1%} of a range off"
        took = f"{result['games']:,} games in {seconds:.0f} s"
        print(f"seed {seed}: {result['best']}, {miss}; {result['verdict']}; {took}", flush=True)


if __name__ == "__main__":
    main()
