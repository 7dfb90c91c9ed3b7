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


def lead_order(move: Move) -> tuple[bool, int, int]:
    """Save specials and jokers. Lead the lowest rank, with as many cards as possible."""
    has_joker = Rank.of(move.cards[-1]) >= Rank.BJ
    return has_joker or move.rank is None, move.rank or 0, -len(move.cards)
