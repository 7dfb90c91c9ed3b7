"""Zheng Fen for beginners: lead the lowest cards, and beat every play as cheaply as possible."""

from referee import sdk
from referee.sdk.zheng_fen import Move, Rank, View


def choose(turn: sdk.Turn[Move, View]) -> Move:
    view = turn.view
    for move in turn.legal:
        if len(move.cards) == len(view.hand):
            return move
    if view.to_beat is None:
        return min(turn.legal, key=lead_order)
    return turn.legal[0]  # Answers come weakest first, then the specials, and the pass last.


def lead_order(move: Move) -> tuple[bool, Rank, int]:
    """Save specials and jokers. Lead the lowest card, with as many others as it can take along."""
    lowest, highest = Rank.of(move.cards[0]), Rank.of(move.cards[-1])
    return move.rank is None or highest >= Rank.BJ, lowest, -len(move.cards)
