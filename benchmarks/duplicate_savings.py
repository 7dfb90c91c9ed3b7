"""How many games duplicate play saves in each real game: python -m benchmarks.duplicate_savings

The bots are greedy and copies of it that now and then move at random. They play the same seatings
twice: with the same cards in all rotations of a deal, and with new cards in every game. The games
needed for a given interval go with the square of its width.
"""

from __future__ import annotations

import argparse
import random
import statistics
from collections.abc import Iterator
from itertools import combinations

import pandas as pd

from benchmarks.simulated import rotations
from referee.games.base import AnyRules
from referee.games.registry import find_game
from referee.games.turn import AnyTurn
from referee.ratings import rate
from referee.sdk.builtin import Player, player
from referee.sdk.local import play_game

SLIP_STEP = 0.05
SOLITAIRE_BOTS = 4
GAMES = (("zheng-fen", 4), ("yukon", 3), ("yukon", 4), ("yukon-solitaire", 1))
COLUMNS = ("game", "deal", "side", "bot", "score", "place")


def careless(bot: Player, slips: float, rng: random.Random) -> Player:
    def choose(turn: AnyTurn) -> object:
        if rng.random() >= slips:
            return bot(turn)
        return rng.choice([move for move in turn.legal if str(move) != "resign"])

    return choose


def play(
    game: AnyRules, bots: list[Player], deals: int, *, duplicate: bool
) -> Iterator[tuple[object, ...]]:
    seatings = rotations(range(len(bots)))
    for deal in range(1, deals + 1):
        for number, order in enumerate(seatings, deal * len(seatings)):
            seated = [order[side] for side in game.sides]
            players = [bots[bot] for bot in seated]
            scores = play_game(game.name, players, seed=1, deal=deal if duplicate else number)
            for side, bot, score in zip(game.sides, seated, scores, strict=True):
                yield number, deal, side, str(bot), score, 1 + sum(s > score for s in scores)


def margin(rows: Iterator[tuple[object, ...]]) -> float:
    """Half the width of the interval on the gap between two bots: its root mean square."""
    seats = pd.DataFrame(list(rows), columns=COLUMNS).assign(forfeit=False, withdrawn=False)
    ratings = rate(seats)
    gaps = (ratings.difference(a, b) for a, b in combinations(ratings.table["bot"], 2))
    squares = [(gap.high - gap.elo) ** 2 for gap in gaps if gap and gap.high is not None]
    return float(statistics.fmean(squares) ** 0.5)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=4000, help="of each kind, for each game")
    games = parser.parse_args().games
    greedy = player("greedy")
    print(f"{'':18}{'players':>8}{'independent':>13}{'duplicate':>11}{'games saved':>13}")
    for name, players in GAMES:
        game = find_game(name).create(players)
        field = SOLITAIRE_BOTS if players == 1 else len(set(game.sides))
        rng = random.Random(1)
        bots = [careless(greedy, SLIP_STEP * index, rng) for index in range(field)]
        wide = margin(play(game, bots, games // field, duplicate=False))
        narrow = margin(play(game, bots, games // field, duplicate=True))
        saved = 1 - (narrow / wide) ** 2
        margins = f"{f'±{wide:.1f} Elo':>13}{f'±{narrow:.1f} Elo':>11}"
        print(f"{name:18}{players:8}{margins}{saved:13.0%}", flush=True)


if __name__ == "__main__":
    main()
