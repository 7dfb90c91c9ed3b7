"""What a Yukon bot may use beyond `referee.sdk`. A move is a `Card`."""

from referee.games.yukon import Move, View
from referee.games.yukon.tricks import points, strength, winning_card

__all__ = ["Move", "View", "points", "strength", "winning_card"]
