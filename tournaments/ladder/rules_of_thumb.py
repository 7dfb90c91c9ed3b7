"""A Zheng Fen bot that plays as a careful person might. `expert` never met it in training."""

from collections import Counter
from collections.abc import Collection

from referee import sdk
from referee.sdk.zheng_fen import Move, Rank, View, strength


def burden(cards: Collection[sdk.Card]) -> float:
    """Each rank takes a play to be rid of. Low ones are a load, and high ones win leads."""
    total = 0.0
    for rank, count in Counter(map(strength, cards)).items():
        if rank >= Rank.BJ:
            total -= 0.9
        elif rank >= Rank.ACE:
            total -= 0.25 * (rank - Rank.KING) * count
        else:
            total += (1.15 - 0.07 * rank) * (1 if count == 1 else 0.9)
    return total - 0.8 * ({Rank.FIVE, Rank.TEN, Rank.KING} <= set(map(strength, cards)))


def choose(turn: sdk.Turn[Move, View]) -> Move:
    view, hand = turn.view, set(turn.view.hand)
    shortest = min(n for seat, n in enumerate(view.cards_left) if n and seat != view.seat)

    def worth(move: Move) -> float:
        if not move.cards:
            return -burden(hand) - 0.15 - 0.4 * (shortest <= 2)
        if not (rest := hand.difference(move.cards)):
            return 100
        height = min(1, ((move.rank or Rank.RJ) - 2) / 15)
        holds = height ** (6 / len(move.cards) ** 1.5)
        gain = holds * (0.5 + view.trick_points / 20) + (2 * holds - 1) * move.points / 40
        return gain * (0.3 if view.to_beat is None else 1) - burden(rest)

    return max(turn.legal[:300] + turn.legal[-1:], key=worth)


if __name__ == "__main__":
    sdk.run(choose)
