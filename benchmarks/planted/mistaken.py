"""`greedy` with one bad habit in each game for several players."""

from typing import Any

from referee import sdk
from referee.sdk import yukon

greedy = sdk.player("greedy")


def mistake(turn: sdk.Turn[Any, Any]) -> object:
    """The move that the habit makes in this turn, if that is not `greedy`'s."""
    move = _never_overtakes(turn) if turn.rules.name == "yukon" else _never_takes_points(turn)
    return move if move is not None and move != greedy(turn) else None


def _never_overtakes(turn: sdk.Turn[Any, Any]) -> object:
    """Last to play, it throws the most points that it can to opponents who are ahead."""
    trick = turn.view.trick
    if len(trick) < 3 or yukon.winning_card(trick) == trick[1]:
        return None
    losers = [card for card in turn.legal if yukon.winning_card((*trick, card)) != card]
    return max(losers, key=yukon.points, default=None)


def _never_takes_points(turn: sdk.Turn[Any, Any]) -> object:
    """It passes on a trick that holds 20 points or more."""
    return "pass" if turn.view.to_beat and turn.view.trick_points >= 20 else None


def choose(turn: sdk.Turn[Any, Any]) -> object:
    return mistake(turn) or greedy(turn)


if __name__ == "__main__":
    sdk.run(choose)
