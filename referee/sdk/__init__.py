"""What a Python bot imports."""

from referee.games.base import IllegalMove, State
from referee.games.cards import Card
from referee.sdk.local import new_game, play_game
from referee.sdk.turn import Turn

__all__ = ["Card", "IllegalMove", "State", "Turn", "new_game", "play_game"]
