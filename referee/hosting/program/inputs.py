"""What is kept of the things that one version of a bot used: their names and hashes."""

from __future__ import annotations

import functools
import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from pathlib import Path
from typing import Any, NamedTuple

from referee.files import replacing

UNKNOWN = "unknown"
"""The state of an input that cannot be checked, and so never counts as unchanged."""


class Reach(IntEnum):
    """How much of a bot's folder counts although nobody saw the bot use it."""

    NOTHING = 0
    DATA = 1
    """The files that an installed library might load in native code."""
    EVERYTHING = 2


class Input(NamedTuple):
    kind: str
    """The kind of input, which is one of `journal.INPUTS`."""
    name: str
    """A variable's name, or a path or a glob pattern relative to the bot's folder."""


@dataclass
class Inputs:
    command: list[str]
    ignore: list[str]
    reach: Reach
    states: dict[Input, str] = field(default_factory=dict)
    left_out: set[str] = field(default_factory=set)
    """Hashes of the names of files that the bot wrote itself, or that were another bot."""

    def copy(self) -> Inputs:
        return replace(self, states=dict(self.states), left_out=set(self.left_out))

    def to_json(self) -> dict[str, Any]:
        states = [[*key, state] for key, state in self.states.items()]
        return vars(self) | {"states": states, "left_out": sorted(self.left_out)}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Inputs:
        states = {Input(kind, name): state for kind, name, state in data["states"]}
        reach = Reach(data["reach"])
        return cls(data["command"], data["ignore"], reach, states, set(data["left_out"]))


class VariableKey:
    """The key with which the values of variables are hashed, since they may be secrets.

    The key lies beside the store and not in it, so the store alone lets nobody test a guess.
    """

    def __init__(self, folder: Path) -> None:
        self._file = folder / ".key"
        self._is_used = False
        try:
            self._key = self._file.read_bytes()
        except OSError:
            self._key = secrets.token_bytes(32)

    def hash(self, state: str) -> str:
        self._is_used = True
        return _slow_hash(state, self._key)

    def save(self) -> None:
        if self._is_used and not self._file.exists():
            with replacing(self._file) as draft:
                draft.touch(0o600)
                draft.write_bytes(self._key)


@functools.cache
def _slow_hash(text: str, key: bytes) -> str:
    """Return a hash that is slow to guess at, in case a whole results folder is published."""
    return hashlib.scrypt(text.encode(), salt=key, n=2**14, r=8, p=1, dklen=8).hex()
