"""Zheng Fen, a Chinese climbing game for three to six players."""

from referee.games.zheng_fen.game import ZhengFen
from referee.games.zheng_fen.moves import Kind, Move, Rank
from referee.games.zheng_fen.state import ZhengFenState
from referee.games.zheng_fen.view import View

GAME = ZhengFen

__all__ = ["GAME", "Kind", "Move", "Rank", "View", "ZhengFen", "ZhengFenState"]
