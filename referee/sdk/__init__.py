"""What a Python bot imports."""

from referee.games.base import IllegalMove, State
from referee.games.cards import Card
from referee.games.events import Event
from referee.sdk.client import run, run_batch
from referee.sdk.local import new_game, play_game
from referee.sdk.turn import Turn, load_turn

__all__ = [
    "Card",
    "Event",
    "IllegalMove",
    "State",
    "Turn",
    "load_turn",
    "new_game",
    "play_game",
    "run",
    "run_batch",
]
