"""Packs a stored game for the viewer: a short label, and frames that are unpacked when opened."""

from __future__ import annotations

import base64
import json
import zlib
from collections.abc import Callable
from typing import Any

from referee.games.narration import Scene
from referee.report.redaction import Redactor
from referee.report.story import Story, has_won, stand_in_from
from referee.report.text import printable
from referee.results.records import StoredGame, chooser
from referee.results.store.reader import Store

Recording = dict[str, Any]


def make_recording(store: Store, game: StoredGame, story: Story, redact: Redactor) -> Recording:
    return {
        "game": game.number,
        "deal": game.deal,
        "rotation": game.rotation,
        "games_of_deal": len(store.same_deal(game.number)),
        "reasons": [],
        "marks": [],
        "seats": [
            {
                "bot": printable(bot),
                "score": result.score,
                "place": result.place,
                "won": has_won(store.rules, game, seat),
                "forfeit": result.forfeit,
                "stand_in_from": stand_in_from(game, seat),
            }
            for seat, (bot, result) in enumerate(zip(game.bots, game.play.seats, strict=True))
        ],
        "faults": [
            {
                "seat": fault.seat,
                "turn": fault.turn,
                "message": printable(redact(game.bots[fault.seat], fault.message)),
            }
            for fault in game.play.faults
        ],
        "frames": _pack(story, lambda seat, note: printable(redact(game.bots[seat], note))),
    }


def _pack(story: Story, tidy: Callable[[int, str], str]) -> str:
    """Each frame holds only what changed. assets/recording.js undoes this."""
    rows = []
    earlier: Scene = {}
    for turn, (kind, caption, scene, _), move in story:
        changes = {key: new for key, new in scene.items() if earlier.get(key, ...) != new}
        note = [tidy(move.seat, move.note)] if move and move.note else []
        made = move and (move.seat, chooser(move.time), max(move.time, 0), *note)
        rows.append((turn, kind, caption, made, changes))
        earlier = scene
    text = json.dumps(rows, separators=(",", ":"), check_circular=False)
    return base64.b64encode(zlib.compress(text.encode(), level=4)).decode()
