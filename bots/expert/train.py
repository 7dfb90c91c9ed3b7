"""Trains the expert from nothing, on one core: python train.py [GAME ...]"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # The matrices are too small to share out.

import argparse
import math
from pathlib import Path
from time import process_time

import numpy as np
from network import WEIGHTS, Policy, load, save
from rich.progress import Progress
from training.curve import draw
from training.reading import ReadingLearner
from training.self_play import SelfPlayLearner
from training.solitaire import SolitaireLearner

ROUNDS = {"zheng-fen": 1400, "yukon": 1800, "yukon-solitaire": 300}
READING = 0.04
"""Rounds of learning to read the other hands, for each round of learning to play."""
CHECKPOINTS = 12


def train(game: str, rounds: int, seed: int, folder: Path, progress: Progress) -> None:
    rng, began = np.random.default_rng(seed), process_time()
    learner = SolitaireLearner(rng) if game == "yukon-solitaire" else SelfPlayLearner(game, rng)
    checkpoints = {-(-rounds * part // CHECKPOINTS) for part in range(1, CHECKPOINTS + 1)}
    curve = []
    for done in progress.track(range(1, rounds + 1), description=game):
        learner.learn(left=1 - (done - 1) / rounds)
        if done in checkpoints:
            curve.append((done, learner.examine()))
            save(folder / f"{game}.npz", learner.networks)
            (folder / f"{game}.svg").write_text(draw(curve, rounds, f"{game}: {learner.measure}"))
            when = f"round {done:,} after {(process_time() - began) / 60:.1f} min"
            progress.print(f"{game}, {when}: {curve[-1][1]:.1f} {learner.measure}", soft_wrap=True)


def teach_reading(game: str, rounds: int, seed: int, folder: Path, progress: Progress) -> None:
    """Adds to the networks that `train` saved."""
    networks = load(folder / f"{game}.npz", np.float32)
    policy = Policy(networks["context"], networks["scoring"])
    learner = ReadingLearner(game, policy, np.random.default_rng(seed))
    for done in progress.track(range(rounds), description=f"{game}, reading"):
        result = learner.learn(left=1 - done / rounds)
    save(folder / f"{game}.npz", networks | {"reader": learner.reader})
    progress.print(f"{game}: {result:.1f} {learner.measure}", soft_wrap=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"by default {', '.join(ROUNDS)}")
    parser.add_argument("--rounds", type=int, help="of play and learning; each game has a default")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="for weights and learning curves")
    arguments = parser.parse_args()
    if unknown := set(arguments.games) - set(ROUNDS):
        parser.error(f"no such game: {', '.join(sorted(unknown))}")
    arguments.out.mkdir(parents=True, exist_ok=True)
    with Progress() as progress:
        for game in arguments.games or ROUNDS:
            rounds, rest = arguments.rounds or ROUNDS[game], (arguments.seed, arguments.out)
            train(game, rounds, *rest, progress)
            if game != "yukon-solitaire":
                teach_reading(game, math.ceil(rounds * READING), *rest, progress)


if __name__ == "__main__":
    main()
