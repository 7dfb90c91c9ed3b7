"""Everything that chance decides, derived from a key by hashing.

Stored games are verified against these derivations, so none of them may ever change. They use
hashlib alone because `random` makes no such promise between Python versions.
"""

from __future__ import annotations

import hashlib
import hmac
import json
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


def derive(key: bytes, *labels: str | int) -> bytes:
    """A new key that tells nothing of `key`, nor of one derived with other labels."""
    return hmac.digest(key, json.dumps(labels).encode(), "sha256")


@dataclass(frozen=True, slots=True)
class Deal:
    """Fixes every shuffle of one game."""

    key: bytes
    number: int = 1
    """Its place among its table's deals, from 1. Only games with numbered public deals use it."""

    @classmethod
    def from_seed(cls, seed: int | str, names: Sequence[str], number: int) -> Deal:
        """Deal `number` of the table at which the bots `names` sit."""
        return cls(derive(str(seed).encode(), "deal", number, *sorted(names)), number)

    def shuffled(self, items: Sequence[T], hand: int) -> list[T]:
        """`items` in the order that they have for hand number `hand`, counted from 0."""
        count = len(items)
        stream = hashlib.shake_256(b"%b shuffle %d" % (self.key, hand)).digest(8 * count)
        lots = struct.unpack(f"<{count}Q", stream)
        return [items[i] for i in sorted(range(count), key=lots.__getitem__)]

    def first_dealer(self, players: int) -> int:
        return int.from_bytes(hashlib.shake_256(self.key + b" dealer").digest(16)) % players
