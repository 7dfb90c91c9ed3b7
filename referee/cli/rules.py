"""A game's rules as they are given on the command line."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from referee.errors import InputError
from referee.games.base import AnyGame
from referee.games.options import RulesError
from referee.games.registry import find_game


def game_from(name: str, players: int | None, rule_options: Sequence[str] | None) -> AnyGame:
    return _create(name, players, _parse(rule_options))


def amended(rules: AnyGame, players: int | None, rule_options: Sequence[str] | None) -> AnyGame:
    """A tournament file's game, with what the command line changes of it."""
    given = _parse(rule_options)
    # What the file left at its default may have another default now.
    usual = rules.create(rules.players).settings
    chosen = {key: value for key, value in rules.settings.items() if usual.get(key) != value}
    for key, value in list(chosen.items()):
        if rules.conflicts(players or rules.players, {key: value} | given):
            del chosen[key]
    return _create(rules.name, players or rules.players, chosen | given)


def _parse(rule_options: Sequence[str] | None) -> dict[str, object]:
    options: dict[str, object] = {}
    for option in rule_options or ():
        key, equals, text = (part.strip() for part in option.partition("="))
        if not equals:
            raise InputError(f'--rule "{option}": write KEY=VALUE, as in --rule hands=1')
        value = {"true": True, "false": False}.get(text.lower(), text.strip("\"'"))
        options[key] = int(text) if re.fullmatch(r"-?[0-9]{1,20}", text) else value
    return options


def _create(name: str, players: int | None, options: Mapping[str, object]) -> AnyGame:
    try:
        return find_game(name).create(players, options)
    except RulesError as error:
        flags = {
            key: "--players" if key == "players" else f"--rule {key}" for key in error.problems
        }
        lines = [f"{flags[key]}: {problem}" for key, problem in error.problems.items()]
        raise InputError("\n".join(lines)) from None
    except ValueError as error:
        raise InputError(str(error)) from None
