"""Finding a game by what a user calls it, and the parts of each in its folder."""

from __future__ import annotations

import dataclasses
import importlib
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from referee.games.base import AnyRules, GameKind
from referee.games.built_in import BuiltInRules
from referee.games.options import suggest

if TYPE_CHECKING:
    from pathlib import Path

    from referee.games.features import GameFeatures
    from referee.games.narration import AnyNarrator

PACKAGES = {"zheng-fen": "zheng_fen", "yukon": "yukon", "yukon-solitaire": "solitaire"}
"""Each built-in game's name, and that of its folder here and of its fields in the protocol.

They are entry points like any other game. This list is for a bot that is only lent the SDK.
"""
NAMES = tuple(PACKAGES)
DEFAULT = NAMES[0]
OUTSIDE = "outside"
"""The folder and the fields of all other games."""
_DESCRIPTION = "outside_game"


def find_game(game: str | type, folder: Path | str = ".") -> GameKind:
    """By its name, a path from `folder`, MODULE:CLASS or its class. Raises ValueError.

    No other game is imported.
    """
    if isinstance(game, str) and (name := built_in_name(game)):
        return cast(GameKind, importlib.import_module(f"{__package__}.{PACKAGES[name]}").GAME)
    # Not at the top, where the bots of the built-in games would pay for it.
    from referee.games.outside import source
    from referee.games.outside.kind import OutsideKind

    named = source.source_named(game.strip(), folder) if isinstance(game, str) else None
    try:
        found = source.load(named) if named else cast(type, game)
    except LookupError:
        known = dict.fromkeys([*NAMES, *source.installed_names()])
        others = "A game may also be a .py file, MODULE:CLASS or openspiel:NAME."
        raise ValueError(
            f'there is no game "{game}". {suggest(str(game), known)} {others}'
        ) from None
    if issubclass(found, BuiltInRules):
        return cast(GameKind, found)
    kind = OutsideKind(found, named)
    if built_in_name(kind.name):
        raise ValueError(f'"{kind.name}" is the name of a built-in game. Give it another `name`.')
    return kind


def built_in_name(written: str) -> str | None:
    """Whatever its letter case, and whatever stands between its words."""
    letters = re.sub(r"[\s_-]", "", written.lower())
    return next((name for name in NAMES if name.replace("-", "") == letters), None)


def is_built_in(rules: AnyRules) -> bool:
    return rules.name in PACKAGES


def package_of(rules: AnyRules) -> str:
    return PACKAGES.get(rules.name, OUTSIDE)


def reference_to(rules: AnyRules) -> str:
    """What a user would write to name this game."""
    return getattr(rules, "origin", "") or rules.name


def is_named(rules: AnyRules, written: str) -> bool:
    """Whether a bot.toml means this game. Nothing is imported to find out."""
    if is_built_in(rules):
        return built_in_name(written) == rules.name
    from referee.games.outside.source import file_stem, letters

    origin = reference_to(rules)
    names = {letters(name) for name in (rules.name, origin, file_stem(origin)) if name}
    return letters(file_stem(written) or written) in names


def to_store(rules: AnyRules) -> dict[str, Any]:
    """The settings of a store from which `from_store` makes the rules again."""
    settings = {"game": rules.name, "players": rules.players, "rules": rules.settings}
    if not is_built_in(rules):
        fields = ("title", "sides", "version", "summary", "origin", "ranked_by", "has_luck")
        settings[_DESCRIPTION] = {field: getattr(rules, field) for field in fields}
    return settings


def from_store(settings: Mapping[str, Any]) -> AnyRules:
    """No outside game is loaded for this."""
    name, players, options = settings["game"], settings["players"], settings["rules"]
    if name in PACKAGES:
        return find_game(name).create(players, options)
    from referee.games.outside.rules import OutsideRules

    about = settings[_DESCRIPTION]
    facts = about["version"], about["summary"], about["origin"], about.get("ranked_by")
    has_luck = about.get("has_luck", bool(options.get("opening_moves")))
    return OutsideRules(
        name,
        about["title"],
        players,
        tuple(options.items()),
        tuple(about["sides"]),
        *facts,
        has_luck,
    )


def stored_options(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Return a store's rule options for comparison, with what it means when one is left out."""
    return {"opening_moves": 0, "dealing": 1} | dict(settings["rules"])


def with_code(rules: AnyRules, reference: str) -> AnyRules:
    """Return stored rules as they are, but able to load the game that the user has named."""
    from referee.games.outside.rules import OutsideRules
    from referee.games.outside.source import source_named

    if not isinstance(rules, OutsideRules):
        return rules
    return dataclasses.replace(rules, named_now=source_named(reference.strip(), "."))


def codec_in(package: str) -> Any:
    """A `protocol.codec.Codec`. Like the narrator, it is loaded only when it is wanted."""
    return importlib.import_module(f"{__package__}.{package}.codec").CODEC


def narrator_of(rules: AnyRules) -> type[AnyNarrator]:
    module = importlib.import_module(f"{__package__}.{package_of(rules)}.narrator")
    narrator: type[AnyNarrator] = module.NARRATOR
    return narrator


def features_of(rules: AnyRules) -> GameFeatures:
    if not is_built_in(rules):
        raise ValueError(f'only the built-in games have features, and "{rules.name}" is not one')
    return cast(
        "GameFeatures", importlib.import_module(f"{__package__}.{package_of(rules)}.features")
    )


def starter_of(rules: AnyRules) -> bytes:
    """The source of a first bot in Python."""
    from importlib import resources  # Not at the top, where every bot would pay for it.

    return resources.files(f"{__package__}.{package_of(rules)}").joinpath("starter.py").read_bytes()
