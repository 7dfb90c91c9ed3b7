"""An example for Zheng Fen: it always gets rid of as many cards as it can."""

from referee import sdk
from referee.sdk.zheng_fen import Move, View


def choose(turn: sdk.Turn[Move, View]) -> Move:
    return max(turn.legal, key=lambda move: len(move.cards))


if __name__ == "__main__":
    sdk.run(choose)
