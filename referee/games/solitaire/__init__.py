"""Yukon solitaire, in which any face-up card may move with all that covers it."""

from referee.games.solitaire.game import Solitaire
from referee.games.solitaire.moves import Kind, Move
from referee.games.solitaire.view import View

GAME = Solitaire

__all__ = ["GAME", "Kind", "Move", "Solitaire", "View"]
