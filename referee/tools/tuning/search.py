"""CMA-ES over a bot's parameters, and the file from which it goes on after an interruption."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel, ValidationError

from referee.errors import InputError
from referee.files import replacing
from referee.games.deal import derive
from referee.tools.tuning.parameters import Parameter, Value, values_at
from referee.tools.tuning.peak import Floats, peak_near

RECORD = "tuning.json"
_FIRST_SPREAD = 0.28
_ROUNDS_FOR_A_FIT = 5


class Candidate(BaseModel):
    values: dict[str, Value]
    games: int = 0
    lead: float = 0
    """The lead in points a game over the opponent, or over 0 where only the own score counts."""
    forfeits: int = 0


class Record(BaseModel):
    set_up: dict[str, Any]
    """The settings that must be unchanged for the tuning to be resumed."""
    seed: str
    deals: int
    """The number of deals that each candidate plays."""
    rounds: list[list[Candidate]] = []


def read_record(folder: Path) -> Record | None:
    try:
        return Record.model_validate_json((folder / RECORD).read_bytes())
    except FileNotFoundError:
        return None
    except ValidationError:
        raise InputError(f"{folder / RECORD} is damaged. Start afresh in another --out.") from None


def candidates_a_round(parameters: Sequence[Parameter]) -> int:
    """Return CMA-ES's usual population size, made even and at least eight."""
    dimensions = sum(len(each.spreads) for each in parameters)
    return 2 * max(4, math.ceil(2 + 1.5 * math.log(dimensions)))


class Search:
    def __init__(self, parameters: Sequence[Parameter], record: Record, folder: Path) -> None:
        with warnings.catch_warnings(action="ignore"):  # It misses matplotlib.
            import cma

        self.record = record
        self._parameters = parameters
        self._file = folder / RECORD
        spreads = [spread for each in parameters for spread in each.spreads]
        spreads += spreads * (len(spreads) == 1)  # The library takes two dimensions or more.
        rng = np.random.default_rng(list(derive(record.seed.encode(), "search")))
        options = {
            **{"bounds": [0, 1], "minstd": spreads, "popsize": candidates_a_round(parameters)},
            **{"randn": lambda *shape: rng.standard_normal(shape), "seed": math.nan},
            **{"CMA_mirrors": 0, "verbose": -9},
        }
        self._strategy = cma.CMAEvolutionStrategy([0.5] * len(spreads), _FIRST_SPREAD, options)
        self._centres = [np.full(len(spreads), 0.5)]
        self._tried: list[Floats] = []
        self._points = self._strategy.ask()
        for candidates in record.rounds:
            if [each.values for each in candidates] != self.next_values():
                raise InputError(
                    f"{folder} was begun with another version of the package cma, so it cannot be "
                    "resumed. Install that version, or start afresh in another folder with --out."
                )
            self._learn(candidates)

    def next_values(self) -> list[dict[str, Value]]:
        return [values_at(self._parameters, point) for point in self._points]

    def add_round(self, candidates: list[Candidate]) -> None:
        self._learn(candidates)
        self.record.rounds.append(candidates)
        with replacing(self._file) as draft:
            draft.write_text(self.record.model_dump_json(indent=1), encoding="utf-8")

    def best(self, rounds: int | None = None) -> dict[str, Value]:
        """Return the best values after this many rounds, by default all.

        Luck moves the search's centre about, so the later half of its path is averaged.
        """
        played = self.record.rounds[:rounds]
        centres = self._centres[: len(played) + 1]
        point = np.mean(centres[len(centres) // 2 :], axis=0)
        # Leads may rise right up to values at which the bot fails, and a fit would step over that.
        if len(played) >= _ROUNDS_FOR_A_FIT and not any(c.forfeits for r in played for c in r):
            leads = np.array([[each.lead for each in candidates] for candidates in played])
            point = peak_near(point, np.array(self._tried[: len(played)]), leads)
        return values_at(self._parameters, point.tolist())

    def _learn(self, candidates: Sequence[Candidate]) -> None:
        """Give CMA-ES the candidates' order. One that fails is worse than any that does not."""
        merits = [(each.forfeits / max(each.games, 1), -each.lead) for each in candidates]
        self._strategy.tell(self._points, [sorted(merits).index(merit) for merit in merits])
        self._tried.append(np.array(self._points))
        self._centres.append(np.array(self._strategy.result.xfavorite))
        self._points = self._strategy.ask()
