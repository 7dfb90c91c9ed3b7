"""What a store records of its tournament or ladder, apart from the bots and the games."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from referee.games.base import AnyRules
from referee.games.ranking import RankedBy
from referee.games.registry import stored_rules

Renewals = dict[str, dict[str, int]]
"""By name and version, the number that a resubmission adds to the derivation of its deals."""

_OMITTED: dict[str, Any] = {"outside_game": None, "renewals": {}, "ladder": False, "aliases": None}
"""These rows are not stored while they have these values."""


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Each field is a row of the table `settings`. A store that lacks a row has its default."""

    name: str
    game: str
    players: int
    rules: Mapping[str, Any]
    """The game's options."""
    outside_game: Mapping[str, Any] | None = None
    """The `description` of the game's rules."""
    seed: str = field(repr=False)
    drawn: bool = False
    """Whether the referee drew the seed, because the file gave none."""
    seed_hash: str
    deals: int
    mixed: bool = False
    same_deals: bool = False
    ranked_by: RankedBy | None = None
    challenger: str | None = None
    anchor: tuple[str, float] | None = None
    """The name of the bot whose rating is fixed, and that rating."""
    limits: Mapping[str, Any]
    """The fields of the latest run's `Limits`."""
    file: str | None = None
    finished: bool = False
    tables: int | None = None
    """The number of tables that was asked for, or None for a round robin."""
    chosen_tables: Sequence[Sequence[str]] = ()
    renewals: Renewals = field(default_factory=dict)
    ladder: bool = False
    aliases: Mapping[str, str] | None = None
    """The ladder's alias of each entry, in the store of a final."""

    @classmethod
    def from_rows(cls, rows: Mapping[str, Any]) -> Settings:
        values = {each.name: rows[each.name] for each in fields(cls) if each.name in rows}
        if values.get("anchor"):
            values["anchor"] = tuple(values["anchor"])
        return cls(**values)

    def to_rows(self) -> dict[str, Any]:
        return dict(row for row in vars(self).items() if row not in _OMITTED.items())

    def game_rules(self) -> AnyRules:
        return stored_rules(self.game, self.players, self.rules, self.outside_game)
