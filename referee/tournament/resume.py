"""Matching a tournament with what its folder holds already."""

from __future__ import annotations

import dataclasses
import functools
import json
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from referee.errors import InputError
from referee.games import registry, seating
from referee.games.base import AnyRules
from referee.games.deal import derive, seed_hash
from referee.tournament.file.tournament import Tournament
from referee.tournament.schedule.fixtures import Schedule, Table, linking_problem, round_robin


def settle_settings(
    tournament: Tournament, stored: Mapping[str, Any], folder: Path, roughly: bool = False
) -> dict[str, Any]:
    """The settings to store for this run. Refuses any that would not fit the stored games.

    With `roughly` they serve only for a forecast, as new tables may be drawn and not balanced.
    """
    rules = tournament.rules
    seed = tournament.seed or stored.get("seed") or str(secrets.randbits(128))
    if (same_deals := tournament.same_deals) is None:
        same_deals = stored.get("same_deals", "game" not in stored)
    settings: dict[str, Any] = {
        "name": tournament.name,
        **registry.to_store(rules),
        "seed": seed,
        "drawn": not tournament.seed,
        "seed_hash": seed_hash(seed),
        "deals": tournament.deals,
        "mixed": tournament.mixed,
        "same_deals": same_deals,
        "ranked_by": tournament.ranked_by,
        "challenger": tournament.challenger,
        "anchor": tournament.anchor,
        "limits": dataclasses.asdict(tournament.limits),
        "file": tournament.file and str(tournament.file),
        "finished": False,
    }
    if "game" in stored and (differences := _differences(stored, settings)):
        raise InputError(
            f"{folder} holds games that were played with other settings: {'; '.join(differences)}. "
            "Change that back, or start afresh in another folder with --out."
        )
    return settings | _chosen_tables(tournament, stored, seed, roughly)


def schedule_of(settings: Mapping[str, Any], rules: AnyRules, bots: list[str]) -> Schedule:
    if settings["tables"]:
        tables = list(map(tuple, settings["chosen_tables"]))
    else:
        tables = round_robin(rules, settings["mixed"], bots, settings["challenger"])
    return Schedule(rules, settings["seed"], tables, settings["deals"], settings["mixed"])


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    def differ(key: str, was: object, now: object) -> list[str]:
        was, now = ("unset" if value is None else json.dumps(value) for value in (was, now))
        return [f"{key} was {was} and is now {now}"] if was != now else []

    if other_game := differ("game", old["game"], new["game"]):
        return other_game
    versions = (registry.from_store(settings).version for settings in (old, new))
    differences = differ("the game's version", *versions)
    differences += differ("players", old["players"], new["players"])
    differences += differ("same_deals", old.get("same_deals", False), new["same_deals"])
    was, now = registry.stored_options(old), registry.stored_options(new)
    for key in was | now:
        differences += differ(f"rules.{key}", was.get(key), now.get(key))
    # The stored seed may be a contest's secret, so it is not shown.
    return differences + ["the seed was another"] * (old["seed"] != new["seed"])


def _chosen_tables(
    tournament: Tournament, stored: Mapping[str, Any], seed: str, roughly: bool
) -> dict[str, Any]:
    if fixed := tournament.fixed_tables:
        return {"tables": len(fixed), "chosen_tables": list(fixed)}
    if not tournament.tables:
        return {"tables": None, "chosen_tables": []}
    from referee.tournament.schedule.balance import extended_tables, fewer_tables, playable_tables

    bots = tournament.names
    size = seating.table_size(tournament.rules.sides, tournament.mixed, len(bots))
    kept: list[Table] = [tuple(table) for table in stored.get("chosen_tables", [])]
    is_lowered = tournament.tables < (stored.get("tables") or 0)
    # Late entrants get tables on top of a stored set, so there the number is no limit.
    if is_lowered or not playable_tables(bots, size, kept, tournament.challenger):
        rules, mixed = tournament.rules, tournament.mixed
        if problem := linking_problem(rules, mixed, len(bots), tournament.tables):
            place = f"{tournament.file}: " if tournament.file else ""
            raise InputError(f"{place}tables: {problem}")
    # The lot is secret, or the tables would tell the order of the names behind the aliases.
    lot = functools.partial(derive, seed.encode(), "tables")
    chosen = (fewer_tables if is_lowered else extended_tables)(
        bots,
        size,
        tournament.tables,
        kept,
        challenger=tournament.challenger,
        lot=lot,
        roughly=roughly,
    )
    return {"tables": tournament.tables, "chosen_tables": chosen}
