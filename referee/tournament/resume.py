"""Matching a tournament with what its folder holds already."""

from __future__ import annotations

import dataclasses
import functools
import json
import secrets
from collections.abc import Sequence
from pathlib import Path

from referee.errors import InputError
from referee.games import seating
from referee.games.base import AnyRules
from referee.games.deal import derive, seed_hash
from referee.store.settings import Settings
from referee.tournament.file.tournament import Tournament
from referee.tournament.schedule.fixtures import Schedule, Table, linking_problem, round_robin

_UNSTORED_OPTIONS = {"opening_moves": 0, "dealing": 1}
"""The values that these options have in a store which does not mention them."""


def settle_settings(
    tournament: Tournament,
    stored: Settings | None,
    folder: Path,
    kept_seed: str | None = None,
    roughly: bool = False,
) -> Settings:
    """Return the settings of this run. Raises InputError if they do not fit the `stored` ones.

    `kept_seed` is used if there is no other. With `roughly` the settings serve only for a
    forecast, as new tables may be drawn and not balanced.
    """
    rules = tournament.rules
    seed = tournament.seed or (stored.seed if stored else kept_seed) or str(secrets.randbits(128))
    if (same_deals := tournament.same_deals) is None:
        same_deals = stored.same_deals if stored else True
    settings = Settings(
        name=tournament.name,
        game=rules.name,
        players=rules.players,
        rules=rules.settings,
        outside_game=rules.description,
        seed=seed,
        drawn=not tournament.seed,
        seed_hash=seed_hash(seed),
        deals=tournament.deals,
        mixed=tournament.mixed,
        same_deals=same_deals,
        ranked_by=tournament.ranked_by,
        challenger=tournament.challenger,
        anchor=tournament.anchor,
        limits=dataclasses.asdict(tournament.limits),
        file=str(tournament.file) if tournament.file else None,
        tables=len(tournament.fixed_tables) or tournament.tables,
        renewals=stored.renewals if stored else {},
        aliases=stored.aliases if stored else None,
    )
    if stored and (differences := _differences(stored, settings)):
        raise InputError(
            f"{folder} holds games that were played with other settings: {'; '.join(differences)}. "
            "Change that back, or start afresh in another folder with --out."
        )
    chosen = _chosen_tables(tournament, stored, seed, roughly)
    return dataclasses.replace(settings, chosen_tables=chosen)


def schedule_of(settings: Settings, rules: AnyRules, bots: list[str]) -> Schedule:
    if settings.tables:
        tables = list(map(tuple, settings.chosen_tables))
    else:
        tables = round_robin(rules, settings.mixed, bots, settings.challenger)
    return Schedule(rules, settings.seed, tables, settings.deals, settings.mixed)


def _differences(old: Settings, new: Settings) -> list[str]:
    def differ(key: str, was: object, now: object) -> list[str]:
        was, now = ("unset" if value is None else json.dumps(value) for value in (was, now))
        return [f"{key} was {was} and is now {now}"] if was != now else []

    if other_game := differ("game", old.game, new.game):
        return other_game
    differences = differ("the game's version", old.game_rules().version, new.game_rules().version)
    differences += differ("players", old.players, new.players)
    differences += differ("same_deals", old.same_deals, new.same_deals)
    was, now = {**_UNSTORED_OPTIONS, **old.rules}, {**_UNSTORED_OPTIONS, **new.rules}
    for key in was | now:
        differences += differ(f"rules.{key}", was.get(key), now.get(key))
    # The stored seed may be a contest's secret, so it is not shown.
    return differences + ["the seed was another"] * (old.seed != new.seed)


def _chosen_tables(
    tournament: Tournament, stored: Settings | None, seed: str, roughly: bool
) -> Sequence[Table]:
    if tournament.fixed_tables or not tournament.tables:
        return tournament.fixed_tables
    from referee.tournament.schedule.balance import extended_tables, fewer_tables, playable_tables

    bots = tournament.names
    size = seating.table_size(tournament.rules.sides, tournament.mixed, len(bots))
    kept: list[Table] = list(map(tuple, stored.chosen_tables)) if stored else []
    is_lowered = tournament.tables < ((stored and stored.tables) or 0)
    # Late entrants get tables on top of a stored set, so there the number is no limit.
    if is_lowered or not playable_tables(bots, size, kept, tournament.challenger):
        rules, mixed = tournament.rules, tournament.mixed
        if problem := linking_problem(rules, mixed, len(bots), tournament.tables):
            place = f"{tournament.file}: " if tournament.file else ""
            raise InputError(f"{place}tables: {problem}")
    # The lot is secret, or the tables would tell the order of the names behind the aliases.
    lot = functools.partial(derive, seed.encode(), "tables")
    return (fewer_tables if is_lowered else extended_tables)(
        bots,
        size,
        tournament.tables,
        kept,
        challenger=tournament.challenger,
        lot=lot,
        roughly=roughly,
    )
