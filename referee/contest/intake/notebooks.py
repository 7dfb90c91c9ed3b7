"""A Jupyter notebook's code as a script."""

from __future__ import annotations

import ast
import json
import re
import warnings

_CELL_MAGIC = re.compile(r"\s*%%(\w+).*\n?")
_RUNS_ITS_BODY = ("time", "capture")
_COMMAND = re.compile(r"^([ \t]*)([%!].*|pip3? install .*)", re.MULTILINE)


def scripts_in(notebook: bytes) -> list[str]:
    """Return each cell that a notebook saves with %%writefile, and last its other cells as one.

    Raises ValueError if it is no notebook.
    """
    try:
        cells = json.loads(notebook)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (KeyError, TypeError, RecursionError):
        raise ValueError("it has no list of cells") from None
    saved, run = [], []
    for source in sources:
        magic = _CELL_MAGIC.match(source)
        if not magic:
            run.append(source)
        elif magic[1] in _RUNS_ITS_BODY:
            run.append(source[magic.end() :])
        elif magic[1] == "writefile":
            saved.append(source[magic.end() :])
    return [*saved, "\n\n".join(map(_without_commands, run)) + "\n"]


def _without_commands(cell: str) -> str:
    # Valid Python may begin a line with % or != too, so only a cell that is not valid is changed.
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(cell[: 2**18])
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _COMMAND.sub(r"\1pass  # \2", cell)
    return cell
