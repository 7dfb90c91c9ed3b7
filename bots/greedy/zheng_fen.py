"""Zheng Fen for beginners: get rid of low cards, and save the best ones for tricks with points."""

from referee import sdk
from referee.sdk.zheng_fen import Kind, Move, Rank, View


def choose(turn: sdk.Turn[Move, View]) -> Move:
    view = turn.view
    plays = [move for move in turn.legal if move.kind is not Kind.PASS]
    for move in plays:
        if len(move.cards) == len(view.hand):
            return move
    plain = [move for move in plays if not is_precious(move)]
    if view.to_beat is None:
        return min(plain or plays, key=lowest_then_longest)
    # Legal moves come weakest first, with the pass last.
    if plain:
        return plain[0]
    return turn.legal[0] if view.trick_points else turn.legal[-1]


def is_precious(move: Move) -> bool:
    """Whether it is a special, which has no rank, or spends a joker, which would be last."""
    return move.rank is None or Rank.of(move.cards[-1]) >= Rank.BJ


def lowest_then_longest(move: Move) -> tuple[Rank, int]:
    return Rank.of(move.cards[0]), -len(move.cards)
