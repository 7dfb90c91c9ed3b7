"""The types that a Zheng Fen bot meets."""

from referee.games.zheng_fen import Kind, Move, Rank, View

__all__ = ["Kind", "Move", "Rank", "View"]
