"""The costliest decisions as a page lists them, with their moves marked in its viewer."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from referee.games.base import AnyRules
from referee.report.selection import Selection
from referee.report.text import printable
from referee.tools.analysis.findings import Findings
from referee.units import counted, points_text


@dataclass(frozen=True)
class Listing:
    rules: AnyRules
    bot: str
    other: str
    """The name of the bot that was asked. It and `bot` are as the reader is to see them."""
    findings: Findings

    @cached_property
    def decisions(self) -> list[dict[str, Any]]:
        return [
            {
                **{key: value for key, value in found._asdict().items() if key != "view"},
                "loss": loss.value if loss else None,
                "margin": loss.margin if loss else None,
                "samples": loss.count if loss else 0,
            }
            for found, loss in self.findings.decisions
        ]

    @property
    def turns(self) -> int:
        return sum(kind.turns for kind in self.findings.kinds)

    @property
    def differences(self) -> int:
        return sum(kind.differences for kind in self.findings.kinds)

    @property
    def headline(self) -> str:
        asked = f"{counted(self.turns, 'turn')} of {counted(self.findings.games, 'game')}"
        if not self.differences:
            return f"{self.other} would have played as {self.bot} did in all {asked}."
        differs = f"{self.other} differs from {self.bot} in {self.differences:,} of {asked}."
        if not self.rules.can_sample:
            return f"{differs} This game cannot be sampled, so here are the first, with no costs."
        if not self.decisions:
            return f"{differs} None of those moves proved to cost points."
        return f"{differs} These cost the most:"

    @staticmethod
    def balance(loss: float, margin: float | None) -> str:
        """Return a summed loss in words, such as "gained 55 ± 33" for one that is negative."""
        return f"{'gained' if loss < 0 else 'lost'} {points_text(abs(loss), margin)}"

    def remark(self, decision: dict[str, Any]) -> str:
        """Return the sentence that says what the other bot plays, and what that gains."""
        remark = f"{self.other} plays {decision['other']}"
        if decision["loss"] is not None:
            remark += f", for {points_text(decision['loss'], decision['margin'])} points more"
        return printable(f"{remark}.")

    def mark_in(self, selection: Selection) -> None:
        """Add the decisions' games to a page, with a remark on each of those moves."""
        for each in self.decisions:
            selection.add_game(each["game"])
            mark = {"turn": each["turn"], "seat": each["seat"], "text": self.remark(each)}
            selection.recordings[each["game"]]["marks"].append(mark)
