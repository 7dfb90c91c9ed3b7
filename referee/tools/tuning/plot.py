"""A picture of a tuning: for each parameter, the candidates of each round and the best so far."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import median

from referee.report.page import template
from referee.tools.tuning.parameters import Parameter
from referee.tools.tuning.search import Search


def plot(parameters: Sequence[Parameter], search: Search) -> str:
    rounds = search.record.rounds
    course = [search.best(done) for done in range(len(rounds) + 1)]
    middles = [median(each.lead for each in candidates) for candidates in rounds]
    return template("tuning.svg").render(
        parameters=parameters, rounds=list(zip(rounds, middles, strict=True)), course=course
    )
