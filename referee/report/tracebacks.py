"""Finds where in a bot's own code a traceback of Python, JavaScript or Java points."""

from __future__ import annotations

import re
from pathlib import PurePosixPath

_PYTHON_HEADING = "Traceback (most recent call last):"
_PYTHON_FRAME = re.compile(r'^[ |]+File "(?P<file>.+?)", line (?P<line>\d+)', re.MULTILINE)
_AT_FRAME = re.compile(
    r"^[ \t]+at (?:[^(\n]*\()?(?P<file>[^(\n]+?):(?P<line>\d+)(?::\d+)?\)?$", re.MULTILINE
)
_LIBRARY = re.compile(
    r"(?:site|dist)-packages/|/lib(?:64)?/python3|/referee/(?:sdk|games|protocol)/|File \"<"
    r"|node_modules/|\bnode:|at (?:java|jdk)\."
)


def places(output: str) -> tuple[str, ...]:
    """One for each traceback of a chain, the cause first. Empty if the output holds none."""
    stacks = [list(_PYTHON_FRAME.finditer(part))[::-1] for part in output.split(_PYTHON_HEADING)]
    if not any(stacks):
        stacks = [list(_AT_FRAME.finditer(part)) for part in output.split("\nCaused by: ")[::-1]]
    return tuple(_place(frames) for frames in stacks if frames)


def _place(innermost_first: list[re.Match[str]]) -> str:
    """Two bugs may end on one line of a library, so the bot's own last line tells them apart."""
    own = (frame for frame in innermost_first if not _LIBRARY.search(frame[0]))
    frame = next(own, innermost_first[0])
    return f"{PurePosixPath(frame['file']).name}, line {frame['line']}"
