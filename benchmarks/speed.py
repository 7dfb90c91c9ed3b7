"""Every speed target, as a ratio of medians measured side by side: `make bench`.

Name parts to run only those: `python -m benchmarks.speed engines start-up`.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import TypeVar

from benchmarks import bare_stream, engines, tournaments

T = TypeVar("T")
Row = tuple[str, float, float, str, str]
"""What was measured, the figure, the figure that it is compared with, their unit, the target."""

ROUNDS = 3
# Enough for 1.5 to 2 million turns, and for about 90,000 at one turn a message.
BATCHED_DEALS = {"zheng-fen": 450, "yukon": 7000, "yukon-solitaire": 5000}
SINGLE_DEALS = {"zheng-fen": 24, "yukon": 360, "yukon-solitaire": 230}


def side_by_side(trials: Mapping[str, Callable[[], T]], rounds: int = ROUNDS) -> dict[str, list[T]]:
    """Run the trials in turn, so that a change in the machine's speed touches all alike."""
    results: dict[str, list[T]] = {name: [] for name in trials}
    for _ in range(rounds):
        for name, trial in trials.items():
            results[name].append(trial())
    return results


def medians(trials: Mapping[str, Callable[[], float]], rounds: int = ROUNDS) -> dict[str, float]:
    return {name: median(values) for name, values in side_by_side(trials, rounds).items()}


def against_the_stream(
    deals: Mapping[str, int], extra: str, label: str, target: str
) -> Iterator[Row]:
    def rate(game: str) -> float:
        played = tournaments.run(game, deals[game], extra)
        return played.turns / played.seconds

    rates = medians({"bare": bare_stream.turns_per_second} | {g: partial(rate, g) for g in deals})
    for game in deals:
        yield f"{label}, {game} / bare stream", rates[game], rates["bare"], "turns/s", target


def engine_rows() -> Iterator[Row]:
    peers = {"RLCard": ("zheng-fen", "≥ 14", engines.rlcard_rate)}
    for game, name, target in [
        ("zheng-fen", "dou_dizhu", "≥ 0.75"),
        ("yukon", "hearts", "≥ 1.5"),
        ("yukon-solitaire", "solitaire", "≥ 1.25"),
    ]:
        peers[f"`{name}`"] = game, target, partial(engines.open_spiel_rate, name, False)
        peers[f"`{name}`, shortcut"] = game, target, partial(engines.open_spiel_rate, name, True)
    ours = {game: partial(engines.referee_rate, game) for game, _, _ in peers.values()}
    rates = medians({**ours, **{peer: trial for peer, (_, _, trial) in peers.items()}})
    for peer, (game, target, _) in peers.items():
        yield f"Engine, {game} / {peer}", rates[game], rates[peer], "decisions/s", target


def worker_rows() -> Iterator[Row]:
    def seconds(workers: int) -> float:
        bot = 'builtin = "search"\nargs = ["--budget", "60"]'
        return tournaments.run("yukon", 100, "[rules]\nhands = 1", bot, workers).seconds

    times = medians({"one": partial(seconds, 1), "two": partial(seconds, 2)})
    yield "Thinking bots, one worker / two", times["one"], times["two"], "s", "≥ 1.7"


def scale_rows() -> Iterator[Row]:
    play = partial(tournaments.run, "yukon", extra="[rules]\nhands = 1")
    runs = side_by_side({"few": partial(play, 5_000), "many": partial(play, 50_000)})
    for field, unit, target in (("seconds", "s", "≤ 11"), ("peak_mb", "MB", "≤ 1.3")):
        many, few = (median(getattr(run, field) for run in runs[size]) for size in ("many", "few"))
        yield "100,000 games / 10,000", many, few, unit, target
    yield "Report on 100,000 games / the limit", runs["many"][0].report_mb, 10, "MB", "< 1"


def start_up_rows() -> Iterator[Row]:
    def milliseconds(*command: str) -> float:
        began = perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return (perf_counter() - began) * 1000

    python = partial(milliseconds, sys.executable, "-c")
    ours = {
        "referee --help": partial(
            milliseconds, str(Path(sys.executable).with_name("referee")), "--help"
        ),
        "import referee.sdk": partial(python, "import referee.sdk"),
    }
    times = medians({"grpc": partial(python, "import grpc"), **ours}, rounds=21)
    for name in ours:
        yield f"`{name}` / `import grpc`", times[name], times["grpc"], "ms", "≤ 1.5"


PARTS: dict[str, Callable[[], Iterator[Row]]] = {
    "tournament": partial(against_the_stream, BATCHED_DEALS, "", "Tournament", "≥ 12"),
    "batch-1": partial(
        against_the_stream, SINGLE_DEALS, "[limits]\nbatch = 1", "`batch = 1`", "≥ 0.7"
    ),
    "engines": engine_rows,
    "workers": worker_rows,
    "scale": scale_rows,
    "start-up": start_up_rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    print("| What | Medians | Ratio | Target |\n|---|--:|--:|--:|")
    for part in parts:
        for what, ours, theirs, unit, target in PARTS[part]():
            digits = 0 if min(ours, theirs) >= 100 else 1
            figures = f"{ours:,.{digits}f} / {theirs:,.{digits}f} {unit}"
            print(f"| {what} | {figures} | {ours / theirs:.2f} | {target} |", flush=True)


if __name__ == "__main__":
    main()
