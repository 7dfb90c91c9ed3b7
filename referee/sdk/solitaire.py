"""What a Yukon solitaire bot may use beyond `referee.sdk`."""

from referee.games.solitaire import Kind, Move, View

__all__ = ["Kind", "Move", "View"]
