"""Yukon one trick at a time: take points cheaply, feed a partner who is ahead, keep good cards."""

from referee import sdk
from referee.sdk.yukon import Move, View, points, winning_card

# By rank, what a card is worth if it is kept, and its chance to stay ahead of one more opponent.
KEEP = {"J": 16.0, "A": 10.0, "K": 6.0, "Q": 4.5, "T": 2.0}
HOLDS = {"J": 1.0, "A": 0.9, "K": 0.8, "Q": 0.7, "T": 0.5}
POINTS_PER_CARD = 2.4


def keep(card: Move) -> float:
    return 22.0 if str(card) == "JS" else KEEP.get(card.rank) or int(card.rank) / 4


def choose(turn: sdk.Turn[Move, View]) -> Move:
    view, sides = turn.view, turn.rules.sides
    ours = [side == sides[view.seat] for side in sides[view.leader :] + sides[: view.leader]]
    to_come = ours[len(view.trick) + 1 :]

    def worth(card: Move) -> float:
        trick = (*view.trick, card)
        best = winning_card(trick)
        chance = HOLDS.get(best.rank, 0.3) ** to_come.count(False) * ours[trick.index(best)]
        at_stake = sum(map(points, trick)) + POINTS_PER_CARD * len(to_come)
        return (2 * chance - 1) * at_stake - keep(card)

    return max(turn.legal, key=worth)
