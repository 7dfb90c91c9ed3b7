"""The findings of an analysis as text, as JSON, and as a page on which the moves are marked."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from referee.authoring.analysis.findings import Decision, Findings
from referee.games.registry import narrator_of
from referee.report.drawing import Artist, aligned
from referee.report.page import render, write_page
from referee.report.redaction import Redactor
from referee.report.selection import Selection
from referee.report.story import Story, seat_names
from referee.report.text import inert_json, printable
from referee.results.store.reader import Store
from referee.units import counted, points_text


class Telling:
    def __init__(self, store: Store, bot: str, other: str, findings: Findings, page: Path) -> None:
        self._store = store
        self._bot, self._other = bot, other
        self._findings = findings
        self._page = page.absolute()
        self._decisions = list(map(self._described, findings.decisions))
        self._turns = sum(kind.turns for kind in findings.kinds)
        self._differences = sum(kind.differences for kind in findings.kinds)

    def write_page(self) -> None:
        selection = Selection(self._store, Redactor(self._store))
        for each in self._decisions:
            selection.add_game(each["game"])
            mark = {"turn": each["turn"], "seat": each["seat"], "text": self._remark(each)}
            selection.recordings[each["game"]]["marks"].append(mark)
        values = {"bot": self._bot, "other": self._other, "decisions": self._decisions}
        opening = next(iter(selection.recordings), None)
        headline, kinds = self._headline(), self._findings.kinds
        page = render(
            "analysis.html",
            self._store,
            selection,
            opening,
            headline=headline,
            kinds=kinds,
            **values,
        )
        write_page(page, self._page)

    def json(self) -> str:
        document = {
            **{"bot": self._bot, "against": self._other, "games": self._findings.games},
            **{"turns": self._turns, "differences": self._differences},
            "decisions": self._decisions,
            "kinds": [kind._asdict() for kind in self._findings.kinds],
            "page": str(self._page),
        }
        return inert_json(json.dumps(document, indent=2, ensure_ascii=False))

    def lines(self) -> Iterator[str]:
        yield printable(self._headline())
        for number, each in enumerate(self._decisions, 1):
            place = f"Game {each['game']}, turn {each['turn']} ({each['kind']})"
            yield from ("", printable(f"{number:2}. {place}: {self._bot} played {each['played']}."))
            yield printable(f"    {self._remark(each)}")
            yield from (f"      {line}" for line in each["position"])
            yield f"    {each['link']}"
        if self._differences:
            rows = [
                (
                    "Kind of decision",
                    "Turns",
                    "Differ",
                    "Points lost" * self._store.rules.can_sample,
                )
            ]
            rows += [
                (
                    kind,
                    f"{turns:,}",
                    f"{differences:,}",
                    "" if loss is None else points_text(loss, margin),
                )
                for kind, turns, differences, loss, margin in self._findings.kinds
            ]
            yield from ("", *aligned(rows))

    def _headline(self) -> str:
        asked = f"{counted(self._turns, 'turn')} of {counted(self._findings.games, 'game')}"
        if not self._differences:
            return f"{self._other} would have played as {self._bot} did in all {asked}."
        differs = f"{self._other} differs from {self._bot} in {self._differences:,} of {asked}."
        if not self._store.rules.can_sample:
            return f"{differs} This game cannot be sampled, so here are the first, with no costs."
        if not self._decisions:
            return f"{differs} None of those moves proved to cost points."
        return f"{differs} These cost the most:"

    def _remark(self, each: dict[str, Any]) -> str:
        remark = f"{self._other} plays {each['other']}"
        if each["loss"] is not None:
            remark += f", for {points_text(each['loss'], each['margin'])} points more"
        return printable(f"{remark}.")

    def _described(self, decision: Decision) -> dict[str, Any]:
        found, loss, rules = *decision, self._store.rules
        game = self._store.game(found.game)
        *_, before = (frame for turn, frame, _ in Story(rules, game) if turn < found.turn)
        artist = Artist(narrator_of(rules).layout, seat_names(rules, game), found.seat)
        place = f"#game={found.game}&turn={found.turn}&seat={found.seat}"
        return {
            **{key: value for key, value in found._asdict().items() if key != "view"},
            "loss": loss.value if loss else None,
            "margin": loss.margin if loss else None,
            "samples": loss.count if loss else 0,
            "position": [
                *artist.scene(before.scene),
                *["; ".join(before.scene["facts"])] * bool(before.scene["facts"]),
            ],
            "link": self._page.as_uri() + place,
        }
