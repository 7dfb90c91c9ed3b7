"""Yukon one trick at a time: take points cheaply, feed a partner who is ahead, keep good cards."""

from referee import sdk
from referee.sdk.yukon import Move, View, points, winning_card

# What a card is likely to bring in if it is kept for a later trick.
KEEP = {"J": 17.0, "A": 6.0, "K": 2.5, "Q": 1.0, "T": 0.0}
# The chance that a card which is ahead stays ahead of one more opponent.
HOLDS = {"J": 0.95, "A": 0.85, "K": 0.75, "Q": 0.65, "T": 0.55}


def choose(turn: sdk.Turn[Move, View]) -> Move:
    view, sides = turn.view, turn.rules.sides
    order = sides[view.leader :] + sides[: view.leader]
    ours = [side == sides[view.seat] for side in order]
    opponents_to_come = ours[len(view.trick) + 1 :].count(False)

    def worth(card: Move) -> float:
        trick = (*view.trick, card)
        best = winning_card(trick)
        chance = HOLDS.get(best.rank, 0.35) ** opponents_to_come if ours[trick.index(best)] else 0
        return (2 * chance - 1) * sum(map(points, trick)) - KEEP.get(card.rank, card / 100)

    return max(turn.legal, key=worth)
