"""Every figure of docs/speed.md, as a ratio of medians measured side by side: `make bench`.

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
Row = tuple[str, float, float, str]
"""What was measured, the figure, the figure that it is compared with, and their unit."""

# Enough for 1.5 to 2 million turns, and for about 90,000 at one turn a message.
BATCHED_DEALS = {"zheng-fen": 450, "yukon": 7000, "yukon-solitaire": 5000}
SINGLE_DEALS = {"zheng-fen": 24, "yukon": 360, "yukon-solitaire": 230}


def side_by_side(trials: Mapping[str, Callable[[], T]], rounds: int) -> dict[str, list[T]]:
    """Run the trials in turn, so that a change in the machine's speed touches all alike."""
    results: dict[str, list[T]] = {name: [] for name in trials}
    for _ in range(rounds):
        for name, trial in trials.items():
            results[name].append(trial())
    return results


def medians(trials: Mapping[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    return {name: median(values) for name, values in side_by_side(trials, rounds).items()}


def against_the_stream(
    deals: Mapping[str, int], extra: str, label: str, rounds: int
) -> Iterator[Row]:
    def rate(game: str) -> float:
        played = tournaments.run(game, deals[game], extra)
        return played.turns / played.seconds

    rates = medians(
        {"bare": bare_stream.turns_per_second} | {g: partial(rate, g) for g in deals}, rounds
    )
    for game in deals:
        yield f"{label}, {game} / bare stream", rates[game], rates["bare"], "turns/s"


def engine_rows(rounds: int) -> Iterator[Row]:
    peers = {"RLCard": ("zheng-fen", engines.rlcard_rate)}
    for game, name in [
        ("zheng-fen", "dou_dizhu"),
        ("yukon", "hearts"),
        ("yukon-solitaire", "solitaire"),
    ]:
        peers[f"`{name}`"] = game, partial(engines.open_spiel_rate, name, False)
        peers[f"`{name}`, shortcut"] = game, partial(engines.open_spiel_rate, name, True)
    ours = {game: partial(engines.referee_rate, game) for game, _ in peers.values()}
    rates = medians({**ours, **{peer: trial for peer, (_, trial) in peers.items()}}, rounds)
    for peer, (game, _) in peers.items():
        yield f"Engine, {game} / {peer}", rates[game], rates[peer], "decisions/s"


def worker_rows(rounds: int) -> Iterator[Row]:
    def seconds(workers: int) -> float:
        bot = 'builtin = "search"\nargs = ["--budget", "60"]'
        return tournaments.run("yukon", 100, "[rules]\nhands = 1", bot, workers).seconds

    times = medians({"one": partial(seconds, 1), "two": partial(seconds, 2)}, rounds)
    yield "Thinking bots, one worker / two", times["one"], times["two"], "s"


def scale_rows(rounds: int) -> Iterator[Row]:
    play = partial(tournaments.run, "yukon", extra="[rules]\nhands = 1")
    runs = side_by_side({"few": partial(play, 5_000), "many": partial(play, 50_000)}, rounds)
    for field, unit in (
        ("seconds", "s"),
        ("peak_mb", "MB of memory"),
        ("report_mb", "MB of report"),
    ):
        many, few = (median(getattr(run, field) for run in runs[size]) for size in ("many", "few"))
        yield "100,000 games / 10,000", many, few, unit


def start_up_rows(rounds: int) -> Iterator[Row]:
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
    times = medians({"grpc": partial(python, "import grpc"), **ours}, 7 * rounds)
    for name in ours:
        yield f"`{name}` / `import grpc`", times[name], times["grpc"], "ms"


PARTS: dict[str, Callable[[int], Iterator[Row]]] = {
    "tournament": partial(against_the_stream, BATCHED_DEALS, "", "Tournament"),
    "batch-1": partial(against_the_stream, SINGLE_DEALS, "[limits]\nbatch = 1", "`batch = 1`"),
    "engines": engine_rows,
    "workers": worker_rows,
    "scale": scale_rows,
    "start-up": start_up_rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--rounds", type=int, default=3, help="how often each is measured")
    arguments = parser.parse_args()
    parts = arguments.parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    print("| What | Medians | Ratio |\n|---|--:|--:|")
    for part in parts:
        for what, ours, theirs, unit in PARTS[part](arguments.rounds):
            digits = 0 if min(ours, theirs) >= 100 else 1
            figures = f"{ours:,.{digits}f} / {theirs:,.{digits}f} {unit}"
            print(f"| {what} | {figures} | {ours / theirs:.2f} |", flush=True)


if __name__ == "__main__":
    main()
