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
    """Return a new key that tells nothing of `key`, nor of one derived with other labels."""
    return hmac.digest(key, json.dumps(labels).encode(), "sha256")


@dataclass(frozen=True, slots=True)
class Deal:
    """The key that fixes every shuffle and random choice of one game."""

    key: bytes
    number: int = 1
    """The deal's number at its table, from 1. Only games with numbered public deals use it."""

    @classmethod
    def from_seed(cls, seed: int | str, names: Sequence[str], number: int) -> Deal:
        """Return deal `number` of the table at which the bots `names` sit."""
        return cls(derive(str(seed).encode(), "deal", number, *sorted(names)), number)

    def shuffled(self, items: Sequence[T], hand: int) -> list[T]:
        """Return `items` in the order that they have for hand number `hand`, counted from 0."""
        count = len(items)
        stream = hashlib.shake_256(b"%b shuffle %d" % (self.key, hand)).digest(8 * count)
        lots = list(struct.unpack(f"<{count}Q", stream))  # Its __getitem__ beats a tuple's.
        return [items[i] for i in sorted(range(count), key=lots.__getitem__)]

    def fraction(self, number: int) -> float:
        """Return a float in [0, 1) for the random choice with this number, counted from 0."""
        lot = hashlib.shake_256(b"%b choice %d" % (self.key, number)).digest(6)
        return int.from_bytes(lot) / 2**48

    def first_dealer(self, players: int) -> int:
        return int.from_bytes(hashlib.shake_256(self.key + b" dealer").digest(16)) % players

    def turn_key(self, rotation: int, bots: Sequence[str]) -> bytes:
        """Return one game's key for `turn_seed`. No two share it, so no seed names the deal."""
        return derive(self.key, "turns", rotation, *bots)


def turn_seed(key: bytes, turn: int) -> bytes:
    """Return eight bytes that seed a bot's generator for move number `turn` of a game."""
    return hashlib.blake2s(b"%b%d" % (key, turn)).digest()[:8]


def game_id(key: bytes, seat: int) -> bytes:
    """Return eight bytes by which a bot tells its games apart. They differ even for partners."""
    return hashlib.blake2s(b"%b seat %d" % (key, seat)).digest()[:8]


def seed_hash(seed: str) -> str:
    """Return the hash that commits an organiser to a seed without giving it away."""
    return derive(seed.encode(), "commitment").hex()
