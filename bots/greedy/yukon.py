"""Yukon one trick at a time: take points cheaply, feed a partner who is ahead, keep good cards."""

from referee import sdk
from referee.sdk.yukon import Move, View, points, winning_card

POINTS_PER_CARD = 2.4


def choose(turn: sdk.Turn[Move, View]) -> Move:
    view, sides = turn.view, turn.rules.sides
    ours = [side == sides[view.seat] for side in sides[view.leader :] + sides[: view.leader]]
    to_come = ours[len(view.trick) + 1 :]

    def worth(card: Move) -> float:
        trick = (*view.trick, card)
        best = winning_card(trick)
        # A jack or an ace is expected to stay ahead. Each opponent may well beat anything else.
        holds = 1 if best.rank in "JA" else 0.4 ** to_come.count(False)
        chance = holds if ours[trick.index(best)] else 0
        at_stake = sum(map(points, trick)) + POINTS_PER_CARD * len(to_come)
        # A card that is kept may bring its own points home later, unless it is a feeble ten.
        later = (0 if card.rank == "T" else points(card)) + card / 50
        return (2 * chance - 1) * at_stake - later

    return max(turn.legal, key=worth)
