"""The names under which entrants appear on pages that others read.

Entrants are told their aliases, so neither the words nor the derivation may change.
"""

from __future__ import annotations

import itertools
import re
from collections.abc import Collection, Container

from referee.games.deal import derive
from referee.store.house import house_bots
from referee.store.reader import Store

_SAFE_SEED_LENGTH = 20
_COLOURS = (
    *("Amber", "Azure", "Beige", "Bronze", "Cobalt", "Copper", "Coral", "Crimson"),
    *("Cyan", "Ebony", "Golden", "Green", "Grey", "Indigo", "Ivory", "Jade"),
    *("Khaki", "Lilac", "Lime", "Maroon", "Mauve", "Navy", "Ochre", "Olive"),
    *("Orange", "Purple", "Russet", "Scarlet", "Sepia", "Silver", "Teal", "Umber"),
)
_BIRDS = (
    *("Avocet", "Bittern", "Condor", "Crane", "Curlew", "Dove", "Eagle", "Egret"),
    *("Falcon", "Finch", "Gannet", "Heron", "Ibis", "Kestrel", "Kite", "Lark"),
    *("Linnet", "Magpie", "Oriole", "Osprey", "Owl", "Pelican", "Petrel", "Plover"),
    *("Puffin", "Quail", "Raven", "Sparrow", "Stork", "Swift", "Tern", "Wren"),
)


def aliases(store: Store) -> dict[str, str]:
    """Return the alias of every bot that was ever entered, other than those of the house."""
    house, key = house_bots(store), store.settings.seed.encode()
    chosen: dict[str, str] = dict(store.settings.aliases or {})  # A ladder's, in its final.
    taken = {*house, *chosen.values()}
    # In the order of their entry, so that a latecomer who draws a used alias is the one to move.
    for _, bot in sorted(store.bots.items()):
        if bot.name not in house and bot.name not in chosen:
            chosen[bot.name] = draw_alias(key, bot.name, taken)
            taken.add(chosen[bot.name])
    return chosen


def draw_alias(key: bytes, name: str, taken: Container[str]) -> str:
    drawn = (_alias(derive(key, "alias", name, n)) for n in itertools.count())
    return next(alias for alias in drawn if alias not in taken)


def seed_warning(store: Store) -> str:
    """Return a warning if the seed is short enough to be found by trial, or else ""."""
    if len(store.settings.seed) >= _SAFE_SEED_LENGTH:
        return ""
    return (
        "this tournament's seed is short, and whoever guesses it can tell who is behind each "
        "alias. For pages that are safe to hand out, leave `seed` out of the tournament file and "
        "play into a new folder with --out."
    )


def mentions_of(names: Collection[str]) -> re.Pattern[str]:
    """Return a pattern that finds any of these names as a whole word, in either letter case."""
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![^\W_])(?:{longest_first})(?![^\W_])", re.IGNORECASE)


def _alias(lot: bytes) -> str:
    number = 10 + int.from_bytes(lot[2:10]) % 90
    return f"{_COLOURS[lot[0] % len(_COLOURS)]} {_BIRDS[lot[1] % len(_BIRDS)]} {number}"
