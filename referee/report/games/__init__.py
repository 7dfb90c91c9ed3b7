"""How each game is told: one module for each, named like the game's package."""

from __future__ import annotations

import importlib

from referee.games import PACKAGES
from referee.games.base import AnyGame
from referee.report.narration import AnyNarrator


def narrator_of(rules: AnyGame) -> type[AnyNarrator]:
    module = importlib.import_module(f"{__name__}.{PACKAGES[rules.name]}")
    narrator: type[AnyNarrator] = module.NARRATOR
    return narrator
