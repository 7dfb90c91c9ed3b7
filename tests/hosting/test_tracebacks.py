import json
import traceback

import pytest

from referee.hosting.faults import BotFault, FaultKind
from referee.hosting.tracebacks import exception_in


def two_lines():
    raise ValueError("bad shape\nsee the manual")


def with_a_note():
    error = KeyError("ace")
    error.add_note("in the third trick")
    raise error


def chained():
    try:
        json.loads("[")
    except ValueError:
        two_lines()


def endless():
    endless()


def group():
    raise ExceptionGroup("both\nfailed", [ValueError(1), TypeError(2)])


@pytest.mark.parametrize(
    ("failing", "line"),
    [
        (two_lines, "ValueError: bad shape"),
        (with_a_note, "KeyError: 'ace'"),
        (chained, "ValueError: bad shape"),
        (endless, "RecursionError: maximum recursion depth exceeded"),
        (group, "ExceptionGroup: both"),
        (lambda: compile("1 +", "bot.py", "exec"), "SyntaxError: invalid syntax"),
    ],
)
def test_a_python_exception_is_named_by_its_first_line(failing, line):
    with pytest.raises(Exception) as caught:
        failing()
    assert exception_in("".join(traceback.format_exception(caught.value))) == line


def test_any_other_reason_is_named_by_its_last_line():
    assert exception_in("at choose (bot.js:3)\nno move found\n") == "no move found"


def test_a_fault_names_referees_classes_without_their_modules():
    raised = "referee.games.base.IllegalMove: <referee.sdk.turn.Turn object> is no move"
    kept = "module 'referee.sdk' has no attribute 'x' in my.referee.own.Error"
    fault = BotFault(FaultKind.ERROR, raised, f"{kept}\n{raised}")
    assert fault.message == "IllegalMove: <Turn object> is no move"
    assert fault.output == f"{kept}\n{fault.message}"
