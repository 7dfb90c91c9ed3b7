"""Which of a store's bots are entrants, and which are the organiser's own."""

from __future__ import annotations

from pathlib import PurePath

from referee.bundle import BUILTIN_BOTS
from referee.store.reader import Store, StoredBot


def latest_versions(store: Store) -> dict[str, StoredBot]:
    """Return each name's version that is entered, or else the one that was stored last."""
    ordered = sorted(store.bots.items(), key=lambda item: (item[1].entered, item[0]))
    return {bot.name: bot for _, bot in ordered}


def house_bots(store: Store) -> set[str]:
    """Return the built-in bots and, on a ladder or in its final, all that the file lists."""
    only_submitted_enter = store.is_ladder or store.is_final
    return {
        name
        for name, bot in latest_versions(store).items()
        if _is_builtin(bot) or (only_submitted_enter and not bot.program.get("submitted"))
    }


def is_contest(store: Store) -> bool:
    """Return whether a submitted bot plays. In a contest the house bots take no rank."""
    return any(bot.program.get("submitted") for bot in store.field)


def _is_builtin(bot: StoredBot) -> bool:
    # The first release did not record it, so there the name and the folder must both say so.
    folder = PurePath(bot.program.get("folder", ""))
    looks_it = bot.name in BUILTIN_BOTS and folder.parts[-2:] == ("bots", bot.name)
    return bool(bot.program.get("builtin", looks_it))
