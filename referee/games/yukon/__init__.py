"""Yukon, the point-trick game in which the jacks are trumps. A move is the card played."""

from referee.games.cards import Card as Move
from referee.games.yukon.game import Yukon
from referee.games.yukon.view import View

GAME = Yukon

__all__ = ["GAME", "Move", "View", "Yukon"]
