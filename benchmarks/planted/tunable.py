"""`greedy`, but it moves at random the more often, the further its arguments are from the best."""

import argparse
from typing import Any

from referee import sdk

RANGES = {"caution": (0.0, 1.0), "reach": (-50.0, 50.0), "depth": (1, 40)}
BEST = {"caution": 0.8, "reach": -22.0, "depth": 13}


def distances(values: dict[str, float]) -> list[float]:
    """Each as a part of its range."""
    return [abs(values[name] - BEST[name]) / (high - low) for name, (low, high) in RANGES.items()]


def main() -> None:
    parser = argparse.ArgumentParser()
    for name, (low, high) in RANGES.items():
        parser.add_argument(f"--{name}", type=type(low), default=(low + high) / 2)
    slips = sum(distance**2 for distance in distances(vars(parser.parse_args())))
    greedy = sdk.player("greedy")

    def choose(turn: sdk.Turn[Any, Any]) -> object:
        return turn.rng.choice(turn.legal) if turn.rng.random() < slips else greedy(turn)

    sdk.run(choose)


if __name__ == "__main__":
    main()
