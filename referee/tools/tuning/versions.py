"""The versions of the two bots in a tuning, with their inputs in a file beside its record."""

from __future__ import annotations

import itertools
import json
from pathlib import Path
from typing import Any

from referee.errors import InputError
from referee.files import replacing
from referee.hosting.program.inputs import Inputs
from referee.store.writer import INPUTS_KEY
from referee.tools.tuning.search import RECORD, read_record
from referee.tournament.file.tournament import Tournament
from referee.tournament.versions import EarlierVersion

ROLES = ("the bot", "the opponent")
"""The keys of the bots' versions in a record's `set_up`."""


class TuningVersions:
    def __init__(self, folder: Path, plan: Tournament) -> None:
        self.folder = folder
        self._file = folder / "inputs.json"
        self._record = read_record(folder)
        self._roles = {
            program.name: role for program, role in zip(plan.programs, ROLES, strict=True)
        }
        self._programs: dict[str, dict[str, Any]] = {}
        try:
            self._programs = json.loads(self._file.read_bytes())
        except FileNotFoundError:
            pass
        except ValueError:
            raise InputError(f"{self._file} is damaged. Start afresh in another --out.") from None

    def earlier(self, bot: str) -> list[EarlierVersion]:
        if not self._record:
            return []
        version = self._record.set_up[role := self._roles[bot]]
        return [EarlierVersion(version, self._programs.get(f"{role} {version}", {}))]

    def keep(self, bot: str, version: str, inputs: Inputs) -> None:
        self._programs[f"{self._roles[bot]} {version}"] = {INPUTS_KEY: inputs.to_json()}
        with replacing(self._file) as draft:
            draft.write_text(json.dumps(self._programs), encoding="utf-8")

    def set_aside(self) -> Path:
        """Rename the record, so that the tuning begins again. Returns its new path."""
        names = (self.folder / f"tuning-{number}.json" for number in itertools.count(1))
        return (self.folder / RECORD).rename(next(name for name in names if not name.exists()))
