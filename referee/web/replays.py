"""Replays, drawn in another process so that they slow no other page."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple, TypeVar

from referee.games.base import AnyRules
from referee.protocol.questions import for_a_file
from referee.report.page import replay_page
from referee.runner.child import Child
from referee.store.blocks import Block
from referee.store.reader import open_store
from referee.store.replay import Replay
from referee.store.spectator import SpectatorStore
from referee.web.refusals import RequestRefused
from referee.web.rendering import Link
from referee.web.scoreboard import Scoreboard

T = TypeVar("T")

MOST_WAITING = 24
"""The most requests that may wait for a replay, since each holds one of the server's threads."""
_MOST_KEPT = 64


class Showing(NamedTuple):
    """A game as one reader sees it."""

    game: int
    shown: tuple[tuple[str, str], ...]
    """Each bot of its block, and the name under which that appears."""
    own: frozenset[str]
    links: tuple[tuple[str, str], ...]


def showing(
    game: int, block: Block, scoreboard: Scoreboard, own: frozenset[str], link: Link
) -> Showing:
    shown = tuple((player, scoreboard.shown(player)) for player in block.table)
    back = f"Block {block.number}", link("block", block.number)
    return Showing(game, shown, own, (("Leaderboard", link("leaderboard")), back))


class Replays:
    def __init__(self, folder: Path, rules: AnyRules) -> None:
        self._source = folder, rules
        self._child = Child()
        self._room = threading.BoundedSemaphore(MOST_WAITING)
        self.page = functools.lru_cache(_MOST_KEPT)(self._page)

    def failed_turn(self, fault: int) -> bytes:
        """Return the turn of a fault in the form that `sdk.load_turn` reads."""
        return self._call(_failed_turn, fault)

    def close(self) -> None:
        self._child.close()

    def _page(self, showing: Showing) -> str:
        return self._call(_spectated, showing)

    def _call(self, function: Callable[..., T], subject: object) -> T:
        if not self._room.acquire(blocking=False):
            busy = "Many replays are being drawn just now. Try again in a moment."
            raise RequestRefused(busy, HTTPStatus.SERVICE_UNAVAILABLE)
        try:
            return self._child.call(function, *self._source, subject)
        finally:
            self._room.release()


def _spectated(folder: Path, rules: AnyRules, showing: Showing) -> str:
    with open_store(folder) as store:
        spectator = SpectatorStore(store, rules, dict(showing.shown), showing.own)
        return replay_page(spectator, showing.game, showing.links)


def _failed_turn(folder: Path, rules: AnyRules, fault: int) -> bytes:
    with open_store(folder) as store:
        store.rules = rules
        game, turn = store.fault(fault)
        replay = Replay(store, game)
        replay.seek(turn)
        return for_a_file(replay.question())
